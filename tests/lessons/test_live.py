"""What the browser is given for a notch is what the server draws there."""

import gzip
import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from mlui.charts import live
from mlui.charts.packing import pack
from mlui.frame.course import LESSONS
from mlui.server import turns
from mlui.state import Frame
from tests.pages.driver import awkward_problem, charts, open_page, parcels, screens

# The views whose charts do not follow a slider, and why.
STILL = {
    ("linear_regression", "plane"): "no slider: the plane is turned inside the chart",
    ("decision_trees", "split"): "the cut is dragged inside the chart",
    ("metrics", "matrix"): "the counts are typed",
    ("cross_validation", "folds"): "each count of folds is a new cross-validation; the folds are stepped in the chart",
    ("decision_trees", "follow"): "thousands of unrelated rows, so no nearby frame could stand in for a missing one",
}


def unpack(parcel):
    """The key, and by place the charts' columns and the figures. Written from the format, as unpack.js is."""
    content = gzip.decompress(parcel)
    numbers_start = 4 + int.from_bytes(content[:4], "little")
    header = json.loads(content[4:numbers_start])

    def read(start, width, count):
        by_byte = np.frombuffer(content, np.uint8, width * count, numbers_start + start).reshape(width, count)
        return np.frombuffer(by_byte.T.tobytes(), f"<f{width}")

    columns = [each if isinstance(each, list) else read(**each) for each in header["columns"]]
    for frame in header["frames"].values():
        for datasets in frame["charts"].values():
            for fields in datasets.values():
                fields.update({field: columns[place] for field, place in fields.items()})
    return header["key"], {int(place): frame for place, frame in header["frames"].items()}


def frames_of(app, key):
    return {
        place: frame for found, frames in map(unpack, parcels(app)) if found == key for place, frame in frames.items()
    }


def live_charts(app):
    """By name: the spec, the datasets, and the stamp by slider."""
    found = {}
    for spec, datasets in charts(app, without=()):
        if "stamp" in datasets:
            stamp = datasets.pop("stamp")
            found[stamp["chart"][0]] = spec, datasets, stamp.set_index("slider")
    return found


def assert_frames_equal_the_servers_drawing(name, upload=None, **query):
    app = open_page(name, upload, **query)
    shown = live_charts(app)
    assert shown
    assert sum(map(len, parcels(app))) < 330_000
    for slider, stamp in next(iter(shown.values()))[2].iterrows():
        frames = frames_of(app, stamp["key"])
        assert stamp["place"] in frames
        places = sorted(frames)
        notches = app.session_state["run"].controls[slider]
        assert (places[0], places[-1]) == (0, len(notches) - 1)
        for place in {places[0], places[len(places) // 3], places[-1]}:
            if upload is not None:  # an upload's settings do not come from the link
                app.session_state["settings"].private[name][slider] = str(notches[place])
            there = app.run() if upload is not None else open_page(name, **query, **{slider: notches[place]})
            drawn = live_charts(there)
            assert drawn.keys() == frames[place]["charts"].keys()
            assert [metric.value for metric in there.metric] == frames[place]["figures"]
            for chart, (spec, datasets, stamps) in drawn.items():
                assert spec == shown[chart][0], f"{chart} changes its axes at {slider}={notches[place]}"
                assert (stamps["key"][slider], stamps["place"][slider]) == (stamp["key"], place)
                recorded = frames[place]["charts"][chart]
                assert {key: list(data) for key, data in datasets.items()} == {
                    key: list(data) for key, data in recorded.items()
                }
                for key, data in datasets.items():
                    for field in data:
                        np.testing.assert_array_equal(
                            data[field].tolist(), list(recorded[key][field]), f"{chart}.{key}.{field}"
                        )


@pytest.mark.parametrize(("name", "view"), [screen for screen in screens(LESSONS) if screen not in STILL])
def test_each_frame_equals_the_servers_drawing(name, view):
    assert_frames_equal_the_servers_drawing(name, view=view)


def test_an_uploads_frames_are_its_own():
    first, second = awkward_problem(3), awkward_problem(3, rows=80)
    query = {"view": "boundary", "data": "upload", "lang": "pt"}
    assert_frames_equal_the_servers_drawing("overfitting", first, **query)
    keys = {unpack(parcels(open_page("overfitting", each, **query))[0])[0] for each in (first, second)}
    assert len(keys) == 2


@pytest.mark.parametrize("change", [{"seed": 2}, {"lang": "pt"}, {"train_share": 0.7}, {"view": "rows"}])
def test_frames_are_sent_anew_for_any_change_but_their_own_sliders(change):
    before = parcels(open_page("overfitting"))
    assert parcels(open_page("overfitting", degree=3)) == before
    assert unpack(parcels(open_page("overfitting", **change))[0])[0] != unpack(before[0])[0]


def test_large_frames_are_thinned_and_keep_the_present_notch(monkeypatch):
    monkeypatch.setattr(live, "MOST_BYTES", 30_000)
    app = open_page("overfitting", view="boundary", neighbors=2)
    (_, thinned), (_, present) = map(unpack, parcels(app))
    assert len(parcels(app)[0]) <= 30_000
    assert 3 <= len(thinned) < 30
    assert list(present) == [1]


def test_a_busy_server_draws_the_page_without_frames_unless_it_has_them_already(monkeypatch):
    recorded = parcels(open_page("overfitting"))
    monkeypatch.setattr(turns, "Runner", partial(turns.Runner, waited=2 * live.PATIENCE_SECONDS))
    assert parcels(open_page("overfitting")) == recorded
    app = open_page("overfitting", seed=4321)
    assert charts(app)
    assert not parcels(app)
    monkeypatch.undo()
    assert parcels(app.run())


COLUMN = some.one_of(
    some.lists(some.floats()).map(np.array),
    some.lists(some.floats(width=32)).map(np.float32),
    some.lists(some.integers(-(2**40), 2**40)),
    some.lists(some.booleans()),
    some.lists(some.sampled_from(["", "1", "ação", "</script>"])),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(some.lists(COLUMN, max_size=6))
def test_packing_loses_nothing(columns):
    frames = {place: Frame({"chart": {"data": {"x": each}}}) for place, each in enumerate(columns * 2)}
    _, unpacked = unpack(pack("key", frames))
    for place, each in enumerate(columns * 2):
        np.testing.assert_array_equal(unpacked[place]["charts"]["chart"]["data"]["x"], each)


def test_a_session_lets_go_of_the_fits_behind_its_frames_once_they_are_sent():
    app = open_page("random_forest")
    assert parcels(app)
    assert not app.session_state["run"].animations
