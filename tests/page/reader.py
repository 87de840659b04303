"""Someone who opens the page, works its controls and reads its figures."""

import json
from decimal import Decimal
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
# Playwright's own waits back off, which would add up to half a second to each step.
SETTLED = """async () => {
    for (const limit = Date.now() + 30000; document.querySelector("[aria-busy=true]"); ) {
        if (Date.now() > limit) throw new Error("the page is still loading");
        await new Promise(done => setTimeout(done, 10));
    }
}"""
FOLLOW = """query => {
    history.pushState(null, "", query);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Imports one of the page's own modules, from the versioned path at which the page has it.
IMPORT = "(path => import(new URL(path, document.querySelector('script').src)))"


def percent(part, whole):
    return f"{(Decimal(100 * part) / whole).quantize(Decimal('0.1'), 'ROUND_HALF_UP')}%"


class Reader:
    def __init__(self, context, url):
        self.url, self.errors, self.requests = url, [], []
        self.page = page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def check(self):
        """Since the last check, the page logged no error and asked no other host."""
        errors, requests = self.errors, self.requests
        self.errors, self.requests = [], []
        assert errors == []
        assert [url for url in requests if not url.startswith(self.url)] == []

    def set_window(self, width=1280, height=720, scheme="light"):
        self.page.emulate_media(media="screen", color_scheme=scheme)
        if self.page.viewport_size != (size := {"width": width, "height": height}):
            self.page.set_viewport_size(size)
            # The resize event, which redraws the page, comes with the next frame.
            self.page.evaluate(NEXT_FRAME)
        return self

    def open(self, query=""):
        self.page.goto(f"{self.url}?{query}" if query else self.url)
        return self.settle()

    def go(self, query):
        """As a link within the page does, which is much cheaper than opening it again."""
        self.page.evaluate(FOLLOW, f"?{query}")
        return self.settle()

    def settle(self):
        self.page.evaluate(SETTLED)
        return self

    def release(self, route):
        """Let a held request go on, and give the page a frame in which to show its reply."""
        with self.page.expect_request_finished(lambda request: request == route.request):
            route.continue_()
        self.page.evaluate(NEXT_FRAME)
        return self.settle()

    def press(self, name, within="body", role="button"):
        self.page.locator(within).get_by_role(role, name=name, exact=True).click()
        return self.settle()

    def key(self, name):
        self.page.keyboard.press(name)
        return self.settle()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def text(self, selector):
        return " ".join(self.page.locator(selector).all_text_contents())

    def figure(self, tile):
        return self.text(f"#{tile} .figure")

    def rows(self, selector="#ranking tbody"):
        return self.page.locator(f"{selector} tr").evaluate_all(CELLS)

    def views(self):
        """The table's views, by each row's name."""
        return {name: int(views.replace(",", "")) for name, views, *_ in self.rows()}

    def marks(self, card="#trend"):
        marks = self.page.locator(f"{card} [data-mark]")
        return marks.evaluate_all("marks => marks.map(mark => mark.dataset.mark)")

    def download(self, label, role="button"):
        with self.page.expect_download() as started:
            self.page.get_by_role(role, name=f"Download {label}").click()
        self.saved_as = started.value.suggested_filename
        self.saved = started.value.path().read_bytes()
        return self.saved.decode("utf-8-sig")

    def trend(self):
        return json.loads(self.download("the trend as JSON"))

    def violations(self):
        if not AXE.exists():
            pytest.skip("axe-core is not installed; run make dev")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [(rule["id"], node["html"][:150]) for rule in found for node in rule["nodes"]]
