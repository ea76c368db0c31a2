import shutil

import pandas as pd
import pytest
from simulated_study import simulate

from morphgram.display.report import save_report, to_html
from morphgram.evaluation.ratings import evaluate_ratings

WORD = "<img src=missing.png>日本"
SUBJECT = "<script>document.title='run'</script>"
MODEL = "</td><i>$m$&amp;"
STRUCTURE = '"><u>deep'
AFFIX = "<!--"
TITLE = "</title><em>Pilot"


@pytest.fixture(scope="module")
def evaluation():
    trials, items = (
        table.replace({"w0": WORD, "nested": STRUCTURE, "er": AFFIX}) for table in simulate()
    )
    flat = pd.DataFrame({"subject": SUBJECT, "word": WORD, "order": 1, "rating": [4, 4, None]})
    return evaluate_ratings(
        pd.concat([trials, flat]).assign(simulated=True),
        items.rename(columns={"fair": MODEL}),
        predictors=["good", MODEL],
        contrast=["linear", STRUCTURE],
    )


@pytest.fixture(scope="module")
def visit(evaluation, tmp_path_factory):
    """The report in a real browser, with the addresses it asked for and what the console said."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    path = tmp_path_factory.mktemp("report") / "report.html"
    save_report(evaluation, path, TITLE)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page, requests, messages = browser.new_page(offline=True), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        yield page, requests, messages
        browser.close()


def cells(page, table):
    return [row.locator("th, td").all_text_contents() for row in page.locator(f"#{table} tr").all()]


def test_the_page_fetches_nothing_and_draws_four_figures(visit):
    page, requests, messages = visit
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert messages == []
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == 4
    assert min(widths) > 400


def test_markup_in_the_data_stays_text(visit):
    page, *_ = visit
    for summary in page.locator("summary").all():
        summary.click()
    assert page.title() == TITLE
    assert page.locator("script, i, u, em, img:not([src^='data:'])").count() == 0
    visible = page.inner_text("body")
    for text in (WORD, SUBJECT, MODEL, STRUCTURE, AFFIX, TITLE):
        assert text in visible


def test_the_tables_show_the_results(visit, evaluation):
    page, *_ = visit
    header, ratings, *_ = cells(page, "effects")
    assert header == ["Model", "linear", STRUCTURE, "t", "p", "d", "Δd"]
    assert ratings[5] == f"{evaluation.summary['d'][0]:.2f}".replace("-", "−")
    chi2 = [f"{value:.2f}" for value in evaluation.summary["chi2"][1:]]
    assert [row[2] for row in cells(page, "deviance")] == ["χ²", "—", *chi2]
    assert [row[0] for row in cells(page, "ranking")] == ["Model", "good", MODEL]
    best = f"{evaluation.summary['cv_r2'][1]:.3f}"
    assert page.locator("table strong").all_text_contents() == [best]
    assert page.inner_text("#headline").startswith("good predicts the words' means best")
    assert cells(page, "comparisons")[1][3] == f"{evaluation.comparisons['chi2'][0]:.2f}"
    visible = page.inner_text("body")
    for fact in ("are simulated", "1 missing rating", "gave all 2 ratings as 4", "scipy"):
        assert fact in visible


def test_the_page_fits_a_phone(visit):
    page, *_ = visit
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_barest_study_has_a_report_that_is_the_same_each_time():
    trials, items = simulate()
    pages = {
        to_html(evaluate_ratings(trials, items[["word", "good"]], predictors="good"))
        for _ in range(2)
    }
    (page,) = pages
    assert "No two structures were contrasted" in page
    assert "are <strong>simulated" not in page
