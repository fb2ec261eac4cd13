"""Numbers that stand for a missing value, such as 999 among ages. The number alone proves nothing: its place does."""

from collections.abc import Sequence

import numpy as np

from mlcore.notes import Note

NINES = [10**digits - 1 for digits in range(2, 10)]
# Surveys put "refused" and "does not know" beside 99: 98, 97, 88, 77.
HIGH_CODES = {code for nines in NINES for code in (nines, nines - 1, nines - 2, nines // 9 * 8, nines // 9 * 7)}
HIGH_CODES |= {7, 8, 9, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99}
CODES = frozenset(HIGH_CODES | {-code for code in (*HIGH_CODES, *range(1, 7), 100, 200, 1000, 32768)})
NEIGHBOURS = 5
MANY = 8
REAL, DOUBTFUL, MISSING = range(3)


def without_codes(
    name: str, values: np.ndarray, given: Sequence[float] | None, notes: list[Note]
) -> tuple[np.ndarray, dict[float, bool]]:
    """The values with blanks for the codes, and for each number that may be a code, whether it counts as one."""
    codes = find_codes(values)
    if given is not None:
        codes = dict.fromkeys(codes, False) | {float(code): True for code in given if (values == code).any()}
    missing = [code for code in codes if codes[code]]
    kept = [code for code in codes if not codes[code]]
    prefix = "tables.check" if given is None else "tables"  # the user's own decision is no doubt
    if kept:
        notes.append(Note(f"{prefix}.code_kept", column=name, codes=[*map(spelled, kept)]))
    if not missing:
        return values, codes
    is_code = np.isin(values, missing)
    notes.append(Note(f"{prefix}.code_missing", column=name, codes=[*map(spelled, missing)], count=int(is_code.sum())))
    return np.where(is_code, np.nan, values), codes


def spelled(code: float) -> str:
    return f"{code:.15g}"


def find_codes(values: np.ndarray) -> dict[float, bool]:
    """The numbers that may be codes: True where nothing else explains them, and False where they may be real.

    >>> find_codes(np.array([1, 2, 3, 4, 5, 99, 99.0])), find_codes(np.arange(100.0))
    ({99.0: True}, {})
    """
    common = [float(code) for code in NINES[:4] if np.count_nonzero(values == code) >= max(3, len(values) / 100)]
    if not common and CODES.isdisjoint([np.fmin.reduce(values), np.fmax.reduce(values)]):
        return {}
    levels, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    ordinary = levels[~np.isin(levels, list(CODES))]
    if not len(ordinary) or _are_prices(ordinary):
        return {}
    codes = _outermost(levels, counts, ordinary) | _outermost(levels[::-1], counts[::-1], ordinary[::-1])
    for code in common:  # amid the other values, a code shows only by coming far too often
        nearest = np.argsort(np.abs(levels - code))[: NEIGHBOURS + 1]
        if len(levels) > 4 * NEIGHBOURS and counts[nearest[0]] > 5 + 3 * counts[nearest[1:]].max():
            codes.setdefault(code, False)
    return dict(sorted(codes.items()))


def _are_prices(levels: np.ndarray) -> bool:
    """Beside 19, 49 and 9.99, a 99 is one more price."""
    return bool(np.mean((levels % 10 == 9) | (np.round(levels % 1, 2) >= 0.9)) >= 0.6)


def _outermost(levels: np.ndarray, counts: np.ndarray, ordinary: np.ndarray) -> dict[float, bool]:
    """The codes at the start of the levels, which are sorted from one end of the column to the other."""
    run = int(np.argmax(levels == ordinary[0]))
    end = int(np.argmax(levels == ordinary[-1])) + 1
    if levels[0] in (7, 8):  # codes only beside a 9
        return {}
    verdicts = [_judge(levels[:cut], counts[:cut], levels[cut:end], counts[cut:end]) for cut in range(1, run + 1)]
    codes: dict[float, bool] = {}
    for verdict in (DOUBTFUL, MISSING):
        cut = max((index + 1 for index, each in enumerate(verdicts) if each == verdict), default=0)
        codes |= dict.fromkeys(levels[:cut].tolist(), verdict == MISSING)
    return codes


def _judge(codes: np.ndarray, repeats: np.ndarray, rest: np.ndarray, counts: np.ndarray) -> int:
    """Whether the outermost levels stand apart from the rest. Both are sorted from the outside inwards."""
    code, count = codes[-1], repeats[-1]
    if len(rest) < 2:
        return DOUBTFUL if abs(code) >= 99 and count > 1 else REAL
    gap = abs(code - rest[0])
    span = abs(rest[0] - rest[-1])
    step = np.median(np.abs(np.diff(rest[: NEIGHBOURS + 1])))
    is_repeated = repeats.sum() > 1 and counts.sum() >= NEIGHBOURS
    usual_count = np.median(counts[:NEIGHBOURS])
    is_heaped = count > NEIGHBOURS and count >= 4 * usual_count and len(rest) > 2 * NEIGHBOURS
    absent = (gap / step - 1) * min(usual_count, counts[0])  # the values that a gap as full as its edge would hold
    if code < 0 <= rest.min() and -code != rest.max():  # the only negative values, in a scale that is not -1, 0, 1
        is_alone = len(codes) == 1
        if -code in NINES or (count > 1 and len(rest) > 2 and absent >= MANY) or (is_alone and is_heaped):
            return MISSING
        is_run = not is_alone and np.median(np.diff(codes)) <= step >= gap  # -3, -2 and -1 lead up to 0
        if gap <= 2 * span and not is_run and (count > 1 or absent >= MANY or counts[0] >= MANY):
            return DOUBTFUL
    # A few round amounts, such as 10 and 20, leave room for a real 99. A scale or a measurement does not.
    is_dense = step == 1 or len(rest) > 2 * NEIGHBOURS or code < 0
    if is_dense and gap >= 7 and gap > span * (2 if is_repeated else 15):
        return MISSING
    if abs(code) < 9:
        return REAL
    is_apart = gap > 3 * step if is_repeated else gap > span / 2 and len(rest) >= NEIGHBOURS
    return DOUBTFUL if is_apart or is_heaped else REAL
