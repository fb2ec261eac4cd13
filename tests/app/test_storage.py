from mlui.server import storage


def test_removing_an_absent_item_leaves_no_order_that_could_erase_another_tabs_answer(monkeypatch):
    mirror = storage.Mirror(report="{}", items={"present": "1"})
    monkeypatch.setattr(storage, "mirror", lambda: mirror)
    storage.write("absent", "")
    storage.write("present", "")
    assert mirror.unsent == {"present": ""}
