"""Charts that follow a slider while it is dragged, with no server run.

A view puts what its slider moves in one function, under `@live()`. That draws the present notch at once. When the
rest of the page is on screen, the same function is called for every other notch, with `draw` and `page.figures`
recording in place of drawing. The frames go to the browser, where `browser/frames.js` shows the one under the thumb.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mlcore import InputError, progress
from mlui import state
from mlui.charts.packing import pack
from mlui.server import turns, upload
from mlui.server.cache import cached

MOST_FRAMES = 200
SAMPLE = 4  # frames by which the size of the rest is judged
MOST_BYTES = 280_000  # for all of a view's sliders together
PATIENCE_SECONDS = 1.0  # a run that has queued for longer records no frames, and its charts follow on the release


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
            if name in run.main_sliders and run.offers(name) and len(notches) > 1:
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
    shown = sorted(run.hidden), run.only_charts
    settings = run.page, run.language, slider, others, shown, run.named_tables, own.digest if own else None
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:24]


def record(animation: Animation, places: Sequence[int]) -> dict[int, state.Frame]:
    """The frames at these places along the slider. A notch that the page would refuse has none."""
    run = state.run()
    frames = {}
    for place in places:
        progress.checkpoint()
        run.frame = state.Frame()
        try:
            animation.show(animation.notches[place])
            frames[place] = run.frame
        except InputError:
            pass
        finally:
            run.frame = None
    return frames


def packed_frames(animation: Animation, most_bytes: int) -> tuple[bytes, list[int]]:
    """The frames as they are sent, and their places: every notch, or as many evenly spaced ones as fit."""
    last = len(animation.notches) - 1
    sample = record(animation, spread(last, SAMPLE))
    first_bytes = len(pack(animation.key, dict(list(sample.items())[:1])))  # holds all that the frames share
    further_bytes = (len(pack(animation.key, sample)) - first_bytes) / max(len(sample) - 1, 1)
    affordable = int((most_bytes - first_bytes) / max(further_bytes, 1))
    count = min(last + 1, MOST_FRAMES)
    if 2 * affordable < count:  # neighbours pack smaller than the sample did, so a near miss is worth trying
        count = affordable
    while True:
        frames = record(animation, spread(last, max(count, 2)))
        packed = pack(animation.key, frames)
        if len(packed) <= most_bytes or count <= 2:
            return packed, list(frames)
        count = int(0.9 * count * most_bytes / len(packed))


def spread(last: int, count: int) -> list[int]:
    """Up to `count` evenly spaced places, from 0 to `last`."""
    return sorted({round(last * step / (count - 1)) for step in range(count)})


def parcels() -> list[bytes]:
    """All that the browser needs for this run's sliders. A parcel that it already has is not sent again."""
    run = state.run()
    animations, run.animations = run.animations, []  # the session keeps its run, and these hold on to the view's fits
    found = []
    turns.use_spare_time(PATIENCE_SECONDS)
    for animation in animations:
        with suppress(turns.Busy):
            packed, places = cached(packed_frames, animation, MOST_BYTES // len(animations))
            found.append(packed)
            if animation.present not in places:  # the thumb may come back to where it started
                found.append(pack(animation.key, record(animation, [animation.present])))
    return found
