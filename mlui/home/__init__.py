"""The home page's pictures. `make generated` draws them, so that a visit costs no fit and no rendering."""

from pathlib import Path


def picture(lesson: str) -> Path:
    return Path(__file__).parent / "pictures" / f"{lesson}.png"
