"""Charts that follow a slider while it is dragged, with no server run.

A view puts what its slider moves in one function, under `@live()`. That draws the present notch at once. When the
rest of the page is on screen, the same function is called for every other notch, with `draw` and `page.figures`
recording in place of drawing. The frames go to the browser, where `browser/frames.js` shows the one under the thumb.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mlcore import InputError
from mlui import state
from mlui.charts.packing import pack
from mlui.server import upload
from mlui.server.cache import cached

MOST_FRAMES = 200
MOST_BYTES = 300_000  # for all of a view's sliders together


@dataclass(frozen=True)
class Animation:
    """What one slider does to a view while every other control holds still."""

    slider: str
    key: str  # a digest of the other controls, the table and the language, which is all that the frames depend on
    notches: Sequence[Any] = field(compare=False)
    present: int = field(compare=False)
    show: Callable[[Any], None] = field(compare=False)


def live(*sliders: str) -> Callable[[Callable[..., None]], None]:
    """Decorates a function of the `sliders`' values, and calls it. The default is the view's one main slider.

    The function may draw charts and `page.figures`, in columns that were made beforehand, and nothing else.
    The charts' axes should be the same at every notch. For example:

        @live()
        def show(trees: int) -> None:
            draw_curves("size", counts, scores, titles, present=trees)
    """

    def start(show: Callable[..., None]) -> None:
        run = state.run()
        values = {name: run.values[name] for name in sliders or run.main_sliders}

        def show_with(name: str, notch: Any) -> None:
            show(*(values | {name: notch}).values())

        for name, value in values.items():
            notches = run.controls[name]
            if name in run.main_sliders and len(notches) > 1:
                run.animations.append(
                    Animation(name, key_without(name), notches, notches.index(value), partial(show_with, name))
                )
        run.is_live = True
        show(*values.values())
        run.is_live = False

    return start


def key_without(slider: str) -> str:
    run = state.run()
    others = {name: value for name, value in run.values.items() if name != slider}
    own = upload.problem()
    settings = run.page, run.language, slider, others, own.digest if own else None
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:24]


def record(animation: Animation, places: Sequence[int]) -> dict[int, state.Frame]:
    """The frames at these places along the slider. A notch that the page would refuse has none."""
    run = state.run()
    frames = {}
    for place in places:
        state.stop_if_superseded()
        run.frame = state.Frame()
        try:
            animation.show(animation.notches[place])
            frames[place] = run.frame
        except InputError:
            pass
        finally:
            run.frame = None
    return frames


def spread(count: int, stride: int) -> list[int]:
    """Every so many places, and the last."""
    return sorted({*range(0, count, stride), count - 1})


def packed_frames(animation: Animation, most_bytes: int) -> tuple[bytes, list[int]]:
    """The frames as they are sent, and their places: every notch, or as many evenly spaced ones as fit."""
    count = len(animation.notches)
    frames = record(animation, spread(count, math.ceil(count / MOST_FRAMES)))
    packed = pack(animation.key, frames)
    while len(packed) > most_bytes and len(frames) > 2:
        places = list(frames)
        kept = spread(len(places), math.ceil(len(packed) / most_bytes))
        frames = {places[index]: frames[places[index]] for index in kept}
        packed = pack(animation.key, frames)
    return packed, list(frames)


def parcels() -> list[bytes]:
    """All that the browser needs for this run's sliders. A parcel that it already has is not sent again."""
    animations = state.run().animations
    found = []
    for animation in animations:
        packed, places = cached(packed_frames, animation, MOST_BYTES // len(animations))
        found.append(packed)
        if animation.present not in places:  # the thumb may come back to where it started
            found.append(pack(animation.key, record(animation, [animation.present])))
    return found
