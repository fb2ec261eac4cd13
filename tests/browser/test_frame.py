"""What surrounds every lesson: links, language, sharing and downloads."""

import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, MAIN_SLIDER, ROOT, open_tab, serving, settle
from mlui.frame import course
from mlui.text import catalogue
from tests.browser.hands import VIEWS

pytestmark = pytest.mark.browser
READING = "[data-testid=stAlertContentInfo]"


def test_a_wheel_serves_a_deep_link_as_its_first_request_from_any_folder(browser, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        assert "mlui/site/sample_data/licences/GPL-2.txt" in wheel.namelist()
        assert (
            "ml-explorer = mlui.server.launcher:main"
            in wheel.read(next(n for n in wheel.namelist() if "entry_" in n)).decode()
        )
    launcher = "import mlui.server.launcher as launcher; assert launcher.SITE.name == 'site'; launcher.main()"
    with serving([sys.executable, "-c", launcher], tmp_path / "installed") as server:
        tab = open_tab(browser, f"{server.url}/regularization?penalty=100&lang=pt")
        expect(tab.locator(READING)).to_contain_text("mantém 5 de 19")
        expect(tab.get_by_text("Primeiros modelos")).to_be_visible()
        expect(tab.get_by_text("Page not found")).to_have_count(0)
        expect(tab.get_by_text("Deploy")).to_have_count(0)  # the app's own configuration is in force
        tab.context.close()


def test_the_browsers_language_decides_unless_the_link_does(visit):
    tab = visit("regularization?penalty=0.5", locale="pt-BR")
    expect(tab.locator(READING)).to_contain_text("Com λ = 0,5")
    expect(tab.locator(CHART).first).to_contain_text("0,1")
    expect(visit("regularization?lang=en", locale="pt-BR").locator("h1")).to_have_text("Regularisation")


def test_the_shared_link_opens_the_same_numbers(visit):
    tab = visit("regularization?data=auto")
    before = tab.locator(READING).inner_text()
    tab.locator(MAIN_SLIDER).first.press("ArrowRight")
    expect(tab.locator(READING)).not_to_have_text(before)
    settle(tab)
    tab.get_by_role("button", name="Share").click()
    popover = tab.locator("[data-testid=stPopoverBody]")
    expect(popover.locator("img")).to_be_visible()
    assert popover.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    link = popover.locator("code").first.inner_text()
    assert link == tab.url
    expect(visit(link.rsplit("/", 1)[1]).locator(READING)).to_have_text(tab.locator(READING).inner_text())


def test_next_opens_at_the_top_and_one_back_returns_to_the_settings(visit):
    tab = visit("nearest_neighbors?view=average&lang=en")
    entries = tab.evaluate("history.length")
    for neighbors in (6, 7):
        tab.locator(MAIN_SLIDER).first.press("ArrowRight")
        tab.wait_for_url(f"**neighbors={neighbors}*")
    settle(tab)
    reading = tab.locator(READING).inner_text()
    assert tab.evaluate("history.length") == entries
    tab.get_by_text("Next:").click()
    tab.wait_for_url("**/metrics?*lang=en*")
    settle(tab)
    expect(tab.locator("h1")).to_be_in_viewport()
    tab.go_back()
    expect(tab.locator(READING)).to_have_text(reading)


def test_the_next_pages_query_leaves_this_pages_entry_whole_when_it_comes_before_its_path(visit):
    tab = visit("nearest_neighbors?view=average&neighbors=7")
    tab.locator("h1").click()
    tab.evaluate("['?step=1', '/metrics?step=1'].forEach(address => history.pushState({}, '', address))")
    tab.go_back()
    assert tab.url.endswith("/nearest_neighbors?view=average&neighbors=7")


def test_an_unseen_chart_goes_ahead_of_the_first_fit_and_leaves_no_trace(browser, server):
    messages = []

    def watch(tab):
        tab.on("websocket", lambda socket: socket.on("framereceived", lambda message: messages.append(message)))

    tab = open_tab(browser, f"{server.url}/random_forest?view=mtry&seed=991", watch)
    unseen, real, *_ = (message for message in messages if b'"mark"' in message)
    assert b'"encoding"' not in unseen
    assert b'"encoding"' in real
    assert not tab.locator(f".st-key-unseen {CHART}").count()
    tab.context.close()


def test_a_charts_toolbar_leaves_the_views_free(visit):
    tab = visit("linear_regression")
    tab.locator(CHART).first.hover()
    views = tab.locator(VIEWS).bounding_box()
    tools = tab.locator("[data-testid=stElementToolbar]").first
    expect(tools).to_have_css("opacity", "1")
    assert tools.bounding_box()["y"] >= views["y"] + views["height"]


def test_streamlits_own_words_follow_the_language(visit):
    tab = visit("linear_regression?view=many&lang=pt")
    expect(tab.locator("html")).to_have_attribute("lang", "pt-BR")
    tab.locator(CHART).first.hover()
    tab.get_by_role("button", name="Tela cheia").first.hover()
    expect(tab.locator("[data-testid=stTooltipContent]")).to_have_text("Tela cheia")
    box = tab.locator("[data-testid=stMultiSelect] input")
    box.click()
    expect(tab.get_by_role("listbox")).to_contain_text("Selecionar tudo")
    box.fill("qwxz")
    expect(tab.get_by_role("listbox")).to_contain_text("Nenhum resultado")
    box.press("Escape")
    tab.locator("[data-testid=stNumberInput] input").fill("3")
    expect(tab.locator("[data-testid=stSidebar]")).to_contain_text("Tecle Enter para aplicar")
    tab.get_by_text("EN", exact=True).click()
    expect(tab.locator("html")).to_have_attribute("lang", "en")
    expect(tab.get_by_role("button", name="Main menu")).to_be_visible()


def test_the_course_leads_on_in_the_chosen_language(visit):
    tab = visit("?lang=pt")
    tab.get_by_role("button", name="Começar o curso").click()
    expect(tab.locator("h1")).to_have_text(catalogue(course.LESSONS[0])["title"]["pt"], timeout=30_000)
    tab = visit("overfitting?step=7&lang=pt")
    tab.get_by_text("A seguir: Viés e variância").click()
    expect(tab.locator("h1")).to_have_text("Viés e variância", timeout=30_000)
    tab.wait_for_url("**/bias_variance?*lang=pt*")


def test_the_code_downloads_with_its_data_and_a_chart_as_an_image(visit):
    tab = visit("regularization")
    tab.locator(CHART).first.hover()
    with tab.expect_download() as image:
        tab.get_by_role("button", name="PNG").first.click()
    assert image.value.path().read_bytes().startswith(b"\x89PNG")
    tab.get_by_text("Show me the code").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Everything").click()
    with zipfile.ZipFile(download.value.path()) as bundle:
        assert {name.rsplit(".", 1)[1] for name in bundle.namelist()} == {"py", "ipynb", "R", "csv"}


def test_tables_have_no_download_that_would_leave_formulas_live(visit):
    tab = visit("linear_regression?view=predict")
    tab.locator("[data-testid=stDataFrame]").first.hover()
    expect(tab.get_by_role("button", name="Search").first).to_be_visible()
    expect(tab.get_by_role("button", name="CSV")).to_have_count(0)
