import shutil
import statistics
from contextlib import closing

from benchmarks.archive import BUSY_DAY, GUEST, MOST_PRESENT, RUNS, archive
from benchmarks.common import CONFIG, table
from benchmarks.household import STREAM
from tests.browser.visiting import chromium
from tests.serving import serving

VIEWS = {
    "ask": "",
    "search": "?mode=search&q=who repaired the bicycle in the garage",
    "timeline": "timeline",
    "timeline, a person": f"timeline?person={MOST_PRESENT}",
    "timeline, the stream": f"timeline?source={STREAM}",
    "timeline, a day": "timeline?after={after}T00:00&before={before}T00:00".format(**BUSY_DAY),
    "people": "people",
    "person, the most present": f"people/{MOST_PRESENT}",
    "person, a guest": f"people/{GUEST}",
    "sources": "sources",
}

# Milliseconds until the frame after a view is drawn, and until its graph is too if it has one. They count from going to
# its address, or with none from opening the page.
SHOWN = """async (address) => {
    const [main, start] = [document.querySelector("main"), address === null ? 0 : performance.now()];
    const frame = () => new Promise(requestAnimationFrame);
    if (address !== null) {
        location.hash = `#/${address}`;
        await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }
    while (main.ariaBusy !== "false") await frame();
    await frame();
    const shown = performance.now() - start;
    while (main.querySelector(".waiting")) await frame();
    if (main.querySelector(".problem")) throw new Error(main.innerText);
    return [shown, main.querySelector(".graph") && performance.now() - start];
}"""


def run(bench):
    """milliseconds until each view of the web page shows in Chromium, on 100,000 memories and 500 people"""
    measure(shutil.copy(archive(), bench.scratch))


def measure(path):
    with serving(path, CONFIG) as served, chromium() as browser, closing(browser.new_page()) as page:
        served.client.get("/api/search", params={"q": "wait for the model"}).raise_for_status()
        page.goto(served.link)
        page.evaluate(SHOWN, None)

        def opened(address):
            page.goto("about:blank")
            page.goto(f"{served.url}/#/{address}", wait_until="domcontentloaded")
            return page.evaluate(SHOWN, None)

        def reached(address):
            page.evaluate(SHOWN, "people" if address == "sources" else "sources")
            return page.evaluate(SHOWN, address)

        rows = []
        for title, address in VIEWS.items():
            afresh, within = ([way(address) for _ in range(RUNS)] for way in (opened, reached))
            for part, name in enumerate((title, "  with its graph")):
                if afresh[0][part]:
                    one, other = ([round(times[part]) for times in way] for way in (afresh, within))
                    rows.append((name, statistics.median(one), statistics.median(other), max(one + other)))
    table(("", "opened afresh", "from another view", "slowest"), *rows)
