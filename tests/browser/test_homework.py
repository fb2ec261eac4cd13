import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from mlcore.homework.codes import Assignment, HandIn, new_key
from mlcore.homework.exercises import EXERCISES, of_lesson

pytestmark = pytest.mark.browser


def begin(tab):
    """Give a name, and wait for the whole list: until then, the first link or box to appear may be any exercise's."""
    tab.get_by_label("Your name").fill("Ana")
    tab.get_by_label("Your student number").fill("42")
    tab.get_by_role("button", name="Begin").click()
    tab.get_by_role("button", name="Go on to hand in").wait_for()
    settle(tab)


def test_an_answer_typed_in_the_lesson_survives_a_reload_and_is_marked(visit):
    key = new_key(of_lesson("linear_regression"))
    assignment = Assignment.from_key(key)
    right = assignment.case(assignment.exercises[0], "42").answer
    tab = visit(f"homework?assignment={assignment.code}")
    begin(tab)
    tab.get_by_role("link", name="See your data in the lesson").first.click()
    tab.get_by_role("link", name="Back to the homework").wait_for()
    expect(tab.get_by_label("Your answer")).to_have_count(1)
    settle(tab)
    tab.get_by_label("Your answer").fill(f"{right:.3g}".replace(".", ","))
    tab.get_by_role("link", name="Back to the homework").click()  # with no Enter before it
    tab.get_by_role("button", name="Go on to hand in").wait_for()
    tab.wait_for_function("Object.keys(localStorage).some(name => name.endsWith('.slope') && localStorage[name])")
    tab.reload()
    tab.get_by_text(f"Saved as {right:.3g}.").wait_for()
    tab.get_by_role("button", name="Go on to hand in").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the file").click()

    lecturer = visit("homework?view=mark")
    lecturer.get_by_label("Private key", exact=True).fill(key)
    lecturer.keyboard.press("Enter")
    contents = [download.value.path().read_bytes(), HandIn(assignment.code, "Bia", "7", 0, (None, None)).code.encode()]
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": each} for n, each in enumerate(contents)]
    lecturer.locator("input[type=file]").set_input_files(files)
    lecturer.get_by_text("0.5 of 2").wait_for()
    with lecturer.expect_download() as download:
        lecturer.get_by_role("button", name="CSV").last.click()
    assert "42,Ana,1,50.0," in download.value.path().read_text("utf-8")
    lecturer.reload()
    lecturer.get_by_text("0.5 of 2").wait_for()


def test_leaving_a_lesson_while_typing_returns_to_the_exercise_and_keeps_every_other_answer(visit):
    """The list is long, so the answer arrives while it is being drawn."""
    assignment = Assignment.from_key(new_key(EXERCISES))
    tab = visit(f"homework?assignment={assignment.code}")
    begin(tab)
    boxes, answers = tab.get_by_label("Your answer"), ["11", "22", "33", "44"]
    for place, answer in enumerate(answers):
        tab.get_by_role("link", name="See your data in the lesson").nth(place).click()
        expect(boxes).to_have_count(1)
        settle(tab)
        boxes.fill(answer)
        tab.get_by_role("link", name="Back to the homework").click()
        expect(boxes).to_have_count(len(EXERCISES))
        settle(tab)
        expect(boxes.nth(place)).to_be_in_viewport()
    tab.reload()
    for place, answer in enumerate(answers):
        expect(boxes.nth(place)).to_have_value(answer)


def test_on_a_phone_an_answer_is_saved_as_it_is_typed_and_the_hand_in_starts_at_the_top(visit):
    assignment = Assignment.from_key(new_key(of_lesson("boosting")))
    tab = visit(f"homework?assignment={assignment.code}", viewport={"width": 390, "height": 664})
    begin(tab)
    tab.get_by_label("Your answer").first.press_sequentially("12.3456", delay=300)  # keys land while the page runs
    tab.wait_for_function("Object.values(localStorage).includes('12.3456')")
    tab.reload()
    expect(tab.get_by_label("Your answer").first).to_have_value("12.3456")
    tab.get_by_role("button", name="Go on to hand in").click()
    tab.get_by_role("button", name="Download the file").wait_for()
    assert tab.get_by_test_id("stMain").evaluate("main => main.scrollTop") == 0
    tab.get_by_role("button", name="Erase my work").click()
    tab.locator(".st-key-erase button").click()
    tab.wait_for_function("!Object.keys(localStorage).some(name => name.startsWith('ml-explorer.homework'))")


def test_the_shared_code_works_in_a_frame_830_px_wide(visit, server):
    tab = visit("overfitting?noise=2")
    tab.locator(".st-key-share button").click()
    tab.get_by_text("Embed in a course site").click()
    code = tab.locator("code", has_text="<iframe").inner_text()
    site = f"{server.url}/course_site"
    body = f"<div style='width: 830px'>{code}</div>"
    tab.route(site, lambda route: route.fulfill(body=body, content_type="text/html"))
    tab.goto(site)
    frame = tab.frame_locator("iframe")
    frame.get_by_role("link", name="Open the whole lesson").wait_for()
    slider = frame.locator("[data-testid=stSlider]:visible")
    expect(slider).to_have_count(1)
    for part in (slider, *frame.locator("[data-testid=stVegaLiteChart]").all()):
        expect(part).to_be_in_viewport(ratio=1)
    reading = frame.locator("[data-testid=stAlert]").first
    before = reading.inner_text()
    slider.locator("input").press("ArrowLeft")
    expect(reading).not_to_have_text(before)
    expect(slider).to_have_count(1)
