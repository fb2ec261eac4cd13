from hypothesis import given, settings
from hypothesis import strategies as some

import mlcore
from mlui.charts.labels import short_labels
from mlui.frame.samples import load
from tests.pages.driver import dataset, open_page

NAME = some.lists(some.sampled_from(["Monthly spend ", "on ", "TV", "radio", "_", "1", "…"]), min_size=1).map("".join)


@settings(derandomize=True, deadline=None)
@given(some.lists(NAME, max_size=7, unique=True))
def test_short_labels_fit_and_differ(names):
    labels = short_labels(names, 18)
    assert len(set(labels)) == len(names)
    assert all(len(label) <= 18 for label in labels)


def test_an_uploads_paths_are_named_by_where_their_names_differ():
    table = load("advertising", 100).frame.rename(columns=lambda name: f"Monthly marketing spend on {name}")
    app = open_page("regularization", mlcore.define(table, table.columns[-1]), data="upload")
    assert set(dataset(app, "names")["name"]) == {"Month…tv", "Month…radio", "Month…newspaper"}
