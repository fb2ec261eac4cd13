"""Version 1 of the three codes: the private key, the assignment in the link, and the hand-in.

docs/homework.md describes them. Each is Base32, which survives a change of case and any editor's formatting, and ends
in a checksum. That finds damage, but it is no signature: anyone can make a code.
"""

import base64
import hashlib
import json
import math
import re
import secrets
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from mlcore.homework.cases import Case, Exercise
from mlcore.homework.exercises import EXERCISES
from mlcore.notes import InputError

VERSION = 1
SECRET_BYTES = 12
IDENTITY_BYTES = 10
CHECK_BYTES = 3
LONGEST_NAME = 80
LONGEST_NUMBER = 30
LONGEST_CODE = 4000
LATEST_TIME = 2**33
KEY_PREFIX = "KEY-"
HAND_IN = re.compile(r"MLX(\d{1,4})-([A-Z0-9\s]*)", re.IGNORECASE | re.ASCII)


def digest(purpose: str, content: bytes) -> bytes:
    return hashlib.sha256(f"ml-explorer {purpose} 1\n".encode() + content).digest()


def seal(purpose: str, content: bytes) -> str:
    return base64.b32encode(content + digest(purpose, content)[:CHECK_BYTES]).decode().rstrip("=")


def unseal(purpose: str, code: str) -> bytes:
    """The content; empty where the code is damaged, or was made for another purpose."""
    letters = "".join(code.split())
    if len(letters) > LONGEST_CODE:
        return b""
    try:
        sealed = base64.b32decode(letters + "=" * (-len(letters) % 8), casefold=True, map01="I")
    except ValueError:
        return b""
    content = sealed[:-CHECK_BYTES]
    return content if sealed[-CHECK_BYTES:] == digest(purpose, content)[:CHECK_BYTES] else b""


def student_id(number: str) -> str:
    """A student's number without what varies in the typing: marks, spaces, case and leading zeros.

    >>> student_id(" 00123.456-x"), student_id("123456X")
    ('123456X', '123456X')
    """
    characters = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKD", number).upper())
    return characters.lstrip("0") or characters[:1]


@dataclass(frozen=True)
class Assignment:
    """Public: all that is needed to draw a student's exercises."""

    identity: bytes  # a hash of the key, from which the key cannot be worked out
    chosen: bytes  # one bit for each exercise's number

    @classmethod
    def from_code(cls, code: str) -> "Assignment":
        content = unseal("assignment", code)
        if not any(content[IDENTITY_BYTES:]):
            raise InputError("homework.bad_link")
        return cls(content[:IDENTITY_BYTES], content[IDENTITY_BYTES:]).checked()

    @classmethod
    def from_key(cls, key: str) -> "Assignment":
        """The one assignment that this key marks.

        >>> [exercise.name for exercise in Assignment.from_key(new_key(EXERCISES[4:6])).exercises]
        ['slope', 'r_squared']
        """
        content = unseal("key", key.strip().upper().removeprefix(KEY_PREFIX))
        if not any(content[SECRET_BYTES:]):
            raise InputError("homework.bad_key")
        return cls(digest("identity", content)[:IDENTITY_BYTES], content[SECRET_BYTES:]).checked()

    def checked(self) -> "Assignment":
        if len(self.exercises) < int.from_bytes(self.chosen).bit_count():
            raise InputError("homework.newer_assignment")
        return self

    @property
    def code(self) -> str:
        return seal("assignment", self.identity + self.chosen)

    @property
    def label(self) -> str:
        """Short enough to tell assignments apart by eye."""
        return self.code[:5]

    @property
    def exercises(self) -> list[Exercise]:
        bits = int.from_bytes(self.chosen)
        return [exercise for exercise in EXERCISES if bits >> exercise.number & 1]

    def case(self, exercise: Exercise, number: str) -> Case:
        """The exercise as the student with this number gets it."""
        return exercise.case(f"{self.code}/{student_id(number)}")


def new_key(exercises: Iterable[Exercise]) -> str:
    """The private key of a new assignment of these exercises."""
    bits = sum({1 << exercise.number for exercise in exercises})
    chosen = bits.to_bytes(math.ceil(bits.bit_length() / 8))
    return KEY_PREFIX + seal("key", secrets.token_bytes(SECRET_BYTES) + chosen)


@dataclass(frozen=True)
class HandIn:
    assignment: str  # its code
    name: str
    number: str
    time: int  # of the last change, in seconds since 1970
    answers: tuple[float | None, ...]  # in the order of the exercises' numbers

    @property
    def code(self) -> str:
        fields = [self.assignment, self.name, self.number, self.time, self.answers]
        content = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
        return f"MLX{VERSION}-{seal('hand-in', content)}-END"

    @classmethod
    def from_code(cls, code: str) -> "HandIn":
        """Raises `InputError` for a damaged code, and for one of a later version.

        >>> hand_in = HandIn("ABC", "João", "12", 0, (0.5, None))
        >>> HandIn.from_code(hand_in.code.lower()) == hand_in
        True
        """
        found = HAND_IN.match(code)
        if found and int(found[1]) > VERSION:
            raise InputError("homework.newer_hand_in")
        try:
            fields = json.loads(unseal("hand-in", found[2] if found else ""), parse_int=float)
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case [str(assignment), str(name), str(number), float(time), list(answers)] if (
                is_student(name, number) and 0 <= time < LATEST_TIME and all(map(is_answer, answers))
            ):
                return cls(assignment, name, number, int(time), tuple(answers))
        raise InputError("homework.damaged")


def is_student(name: str, number: str) -> bool:
    fits = 0 < len(name) <= LONGEST_NAME and len(number) <= LONGEST_NUMBER
    has_controls = any(unicodedata.category(character) in ("Cc", "Cs") for character in name + number)
    return fits and not has_controls and bool(student_id(number))


def is_answer(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isfinite(value))
