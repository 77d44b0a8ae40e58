from axe_playwright_python.sync_playwright import Axe

from seenit.evaluate import report
from seenit.evaluate.benchmark import Missing
from seenit.evaluate.scores import score
from seenit.evaluate.systems import SYSTEMS
from tests.evaluate.trials import evaluation, trial


def test_the_evaluation_report_is_styled_accessible_and_fetches_nothing(browser, tmp_path):
    run = evaluation(*(trial(name, "+-J") for name in SYSTEMS), missing=[Missing("hall", "hall.mp4", 3)])
    address, events = report.write(run, score(run), tmp_path)[1].as_uri(), []
    with browser.new_page(color_scheme="dark", viewport={"width": 390, "height": 800}) as page:
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(address)
        page.get_by_text("1 wrong answer").first.click()
        page.get_by_text("Judge failed").first.click()
        assert page.get_by_text("it timed out").first.is_visible()
        assert (events, page.evaluate("document.documentElement.scrollWidth")) == ([address], 390)
        assert Axe().run(page).response["violations"] == []
