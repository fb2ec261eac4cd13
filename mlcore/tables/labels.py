"""Text columns: what stands for a missing value, and which spellings are one label."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import Note
from mlcore.tables.grid import blank_out, flags, tidy

ERRORS = "#N/A #N/D #DIV/0! #VALUE! #VALOR! #REF! #NAME? #NOME? #NUM! #NÚM! #NULL! #NULO! #SPILL! #CALC!"
# Among labels only these exact spellings may be missing: "None" is a plan and "Na" is sodium.
LABEL_MARKERS = frozenset(f"NA N/A n/a N/D n/d NaN nan NULL null <NA> \\N ? - -- {ERRORS}".split())
INFINITIES = frozenset(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞"))
# Among numbers or dates, in any letter case.
VALUE_MARKERS = INFINITIES | {
    *(marker.lower() for marker in LABEL_MARKERS),
    *"none nil nat nd n.a. n.d. s/d s/i missing unknown nulo ausente . .. ... … --- – — _ * ** *** : ns/nr".split(),  # noqa: SIM905
    *("sem dados", "sem informação", "não informado", "not available"),
}
ANSWERS = {"yes", "no", "sim", "não", "nao", "true", "false"}
FEW_LABELS = 100
MOST_LABELS = 20_000


def label_key(label: str) -> str:
    """What the spellings of one label share.

    >>> label_key(" São  Paulo") == label_key("SÃO PAULO")
    True
    """
    return tidy(unicodedata.normalize("NFKC", label)).casefold()


def read_labels(
    name: str, text: pa.Array, na_is_label: bool | None, file_markers: set[str]
) -> tuple[pa.Array, bool | None, list[Note]]:
    """The labels, whether "NA" and its like were kept among them (None if there were none), and notes.

    `file_markers` are those that stand for a missing value in the file's number and date columns.
    """
    encoded = text.dictionary_encode()
    levels = encoded.dictionary
    counts = np.bincount(encoded.indices.drop_null().to_numpy(), minlength=len(levels))
    marked = flags(pc.is_in(levels, pa.array(sorted(LABEL_MARKERS))))
    notes, kept = [], None
    if marked.any():
        markers = dict(zip(levels.filter(marked).to_pylist(), counts[marked].tolist(), strict=True))
        labels = [] if na_is_label is False else list(markers)
        if na_is_label is None:
            peers = levels.filter(~marked)[:200].to_pylist()
            labels = [m for m, n in markers.items() if _is_label(m, n / counts.sum(), peers, m in file_markers)]
        kept = bool(labels)
        if missing := [marker for marker in markers if marker not in labels]:
            doubtful = na_is_label is None and "NA" in missing and "NA" not in file_markers
            count = sum(markers[marker] for marker in missing)
            id = "tables.check.na_missing" if doubtful else "tables.markers"
            notes.append(Note(id, columns=[name], markers=missing, count=count))
            levels = blank_out(levels, flags(pc.is_in(levels, pa.array(missing))))
        if labels:
            doubtful = na_is_label is None and not _are_codes(peers)
            notes.append(
                Note("tables.check.na_label" if doubtful else "tables.na_label", columns=[name], markers=labels)
            )
    # In identifiers and free text, letter case may be all that tells two values apart.
    if len(levels) <= min(MOST_LABELS, max(FEW_LABELS, 0.9 * counts.sum())):
        levels = _one_spelling(name, levels.to_pylist(), counts, notes)
    return text if levels.equals(encoded.dictionary) else levels.take(encoded.indices), kept, notes


def _are_codes(labels: list[str]) -> bool:
    codes = [label for label in labels if re.fullmatch("[A-Z]{2,5}", label) and label.lower() not in ANSWERS]
    return 2 * len(codes) >= len(labels)


def _is_label(marker: str, share: float, peers: list[str], marks_missing_numbers: bool) -> bool:
    """ "NA" is a label beside codes such as EMEA, or where it is common and nothing shows that it means missing."""
    if marker in ("-", "--"):
        return "+" in peers
    if marker != "NA" or (not peers and marks_missing_numbers):
        return False
    answers = any(peer.lower() in ANSWERS for peer in peers)
    return _are_codes(peers) or (share >= 0.15 and not marks_missing_numbers and not answers)


def _one_spelling(name: str, levels: list[str | None], counts: np.ndarray, notes: list[Note]) -> pa.Array:
    """Give each label its commonest spelling, and ask about those that differ by more than case and spacing."""
    groups: dict[str, list[int]] = defaultdict(list)
    for index in np.argsort(-counts, kind="stable").tolist():
        if (level := levels[index]) is not None:
            groups[label_key(level)].append(index)
    if len(groups) == 1 and len(next(iter(groups))) <= 2:  # AA, Aa and aa: the case is the information
        return pa.array(levels, pa.string())
    changed, similar = [], defaultdict(list)
    for key, members in groups.items():
        usual = unicodedata.normalize("NFC", str(levels[members[0]]))
        if len(members) > 1:
            usual = tidy(usual)
            changed += [(index, usual) for index in members if levels[index] != usual]
        for index in members:
            levels[index] = usual
        similar[re.sub(r"[\u0300-\u036f ]|\.$", "", unicodedata.normalize("NFD", key))].append(usual)
    if changed:
        labels = list(dict.fromkeys(usual for _, usual in changed))
        count = int(sum(counts[index] for index, _ in changed))
        notes.append(Note("tables.spellings", column=name, labels=labels, count=count))
    alike = [label for labels in similar.values() if len(labels) > 1 for label in labels]
    if alike and len(groups) <= FEW_LABELS:
        notes.append(Note("tables.check.similar", column=name, labels=alike))
    return pa.array(levels, pa.string())
