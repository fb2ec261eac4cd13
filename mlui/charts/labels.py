"""Long names, shortened so that they can still be told apart."""

from collections.abc import Sequence
from os.path import commonprefix

HEAD = 5  # letters that are always kept from the start


def short_labels(names: Sequence[str], letters: int) -> list[str]:
    """Distinct `names` as distinct labels of at most `letters` characters.

    Names that would be cut to the same stub keep their start, and go on from where they differ.

    >>> short_labels(["Marketing spend on TV", "Marketing spend on radio", "Price of the main product"], 14)
    ['Marke…TV', 'Marke…radio', 'Price of the …']
    """
    labels = []
    for name in names:
        alike = [other for other in names if cut(other, letters) == cut(name, letters)]
        if len(alike) == 1:
            labels.append(cut(name, letters))
        else:
            labels.append(cut(f"{name[:HEAD]}…{name[parting(alike) :]}", letters))
    if len(set(labels)) < len(labels):
        return [f"{number}. {cut(label, letters - 3)}" for number, label in enumerate(labels, 1)]
    return labels


def parting(names: Sequence[str]) -> int:
    """Where the word starts in which the names first differ, looking back only a few letters."""
    shared = commonprefix(list(names))  # noqa: RUF071  (these are not paths)
    place = len(shared)
    while place > len(shared) - HEAD and shared[place - 1].isalnum():
        place -= 1
    return place


def cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
