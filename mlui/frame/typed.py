"""Numbers that the visitor types."""

from typing import Any

from mlui.frame.controls import bind, slot, to_float, words


def number_box(
    name: str, default: Any, low: float, high: float, *, step: Any = None, label: str | None = None, where: Any = None
) -> Any:
    """A typed number: whole if the default is an int."""
    kind = int if isinstance(default, int) else float

    def parse(written: str) -> Any:
        return kind(value) if low <= (value := to_float(written)) <= high and kind(value) == value else None

    value, binding = bind(name, (kind(low), kind(high)), kind(default), parse)
    keywords = words(name, label, None) | binding | ({} if kind is int else {"format": "%.10g"})
    slot(where=where).number_input(min_value=kind(low), max_value=kind(high), value=value, step=step, **keywords)
    return value
