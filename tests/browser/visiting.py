"""The page in Chromium, as a user has it."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

MARKUP = "<script>alert(1)</script><img src=//elsewhere.invalid/x onerror=alert(1)>"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        with closing(playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)) as browser:
            yield browser


class Visit:
    def __init__(self, browser, served, *, link=None, **options):
        self.served, self.link, self.complaints = served, link or served.link, []
        self.expects_refusals = False
        """Chromium logs every request that fails, however well the page takes it."""
        self.page = browser.new_page(locale="en-GB", reduced_motion="reduce", **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.complaints.append(error.stack))
        self.page.on("request", self._requested)
        self.main, self.dialog = self.page.locator("main"), self.page.locator("dialog[open]").last
        self.toast = self.page.locator(".toast")

    def __enter__(self):
        self.page.goto(self.link)
        self.drawn()
        return self

    def __exit__(self, *exception):
        self.page.close()
        assert not self.complaints, self.complaints

    def _logged(self, message):
        if message.type == "error" and not (self.expects_refusals and "Failed to load resource" in message.text):
            self.complaints.append(f"{message.text} {message.location['url']}")

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.served.url}/", "data:")):
            self.complaints.append(f"a request to {request.url}")

    def drawn(self):
        expect(self.main).to_have_attribute("aria-busy", "false")

    def go(self, address):
        """Return once the view at `address` is drawn."""
        self.page.evaluate(
            """address => location.hash === address || new Promise((resolve) => {
                addEventListener("hashchange", resolve, { once: true });
                location.hash = address;
            })""",
            f"#/{address}",
        )
        self.drawn()

    def person(self, name):
        return self.served.client.get(f"/api/people/{name}").json()["person"]["id"]

    def click(self, name, within=None):
        (within or self.main).get_by_role("button", name=name, exact=True).click()

    def ask(self, question):
        self.page.get_by_role("searchbox").fill(question)
        self.page.keyboard.press("Enter")

    def stopped_playing(self):
        """Where the dialog's recording began to play, and where it stopped."""
        return self.dialog.locator("video, audio").evaluate(
            """player => new Promise((resolve) => {
                const report = () => resolve([player.played.start(0), player.currentTime]);
                if (player.paused && player.played.length) report();
                player.addEventListener("pause", report);
            })"""
        )
