"""What every tab gets from the shell and the kit."""

import re
import threading
from datetime import timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.page.reader import IMPORT
from tests.page.serving import switch_to

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/adding-a-tab.md"
TAB_LIST = """
import devices from "./example.js";
import { TABS as shipped } from "./shipped.js";
import { card } from "../kit/card.js";
async function render() {
  const early = card({ id: "early", title: "Early", content: ({ width }) => `${width > 0}` });
  await new Promise((resolve) => setTimeout(resolve, 50));
  return early;
}
const more = ["Can we use it?", "Online now", "Metrics", "Browser APIs", "Bare"].map(
  (title) => ({ id: title, title, hasData: async () => title !== "Bare", render }),
);
export const TABS = [shipped[0], devices, ...more];
"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_it_fits_the_window_and_axe_finds_nothing(healthy, browse, scheme, width):
    reader = browse(healthy, width=width, height=800, scheme=scheme)
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= width
    assert reader.violations() == []
    reader.page.emulate_media(media="print")
    assert not reader.page.locator(".toolbar").is_visible()
    paper = "getComputedStyle(document.querySelector('.card')).backgroundColor"
    assert reader.page.evaluate(paper) == "rgb(255, 255, 255)"


def test_the_keyboard_keeps_its_place_and_reads_the_charts(healthy, browse):
    reader = browse(healthy)
    reader.page.get_by_role("button", name="7 days").focus()
    assert reader.key("Enter").query == {"range": "7d"}
    assert reader.key("ArrowRight").text(":focus") == "30 days"
    reader.page.locator("#trend svg").focus()
    # A week ago: 17 and 46 by the two Chromes, 19 by Firefox and 13 by Safari.
    assert reader.key("Home").rows("#tooltip")[-1] == ["Total", "95", "100%"]
    reader.page.locator("[data-key='bubble Chrome']").focus()
    assert reader.key("Enter").query["zoom"] == "Chrome"
    assert reader.page.locator("#bubbles:focus-within").count() == 1


@pytest.mark.parametrize("slow", ["matrix", "coverage"], ids=["of a card", "of the tab"])
def test_a_slow_reply_never_overwrites_a_newer_one(healthy, visit, slow):
    reader, held = visit(healthy), []
    expected = reader.text("#matrix"), reader.text("#views")
    reader.page.route(f"**/api/{slow}?*", lambda route: held.append(route), times=1)
    with reader.page.expect_request(f"**/api/{slow}?*"):
        reader.page.get_by_role("button", name="All", exact=True).click()
    reader.press("30 days")
    reader.release(held[0])
    assert (reader.text("#matrix"), reader.text("#views")) == expected


def test_errors_say_what_to_do(healthy, visit):
    reader = visit(healthy, "from=someday")
    assert 'from: "someday" is not a date' in reader.text("[role=alert]")
    reader.page.route("**/api/trend?*", lambda route: route.abort())
    reader.press("Open the default report", role="link")
    assert "did not answer" in reader.text("#trend")
    assert reader.figure("leader") == "Chrome"
    reader.page.unroute_all()
    assert "Chrome 142" in reader.press("Try again").text("#trend svg")
    reader.errors[:] = [error for error in reader.errors if "Failed to load" not in error]


def test_try_again_brings_the_tabs_too(healthy, visit):
    reader = visit(healthy, routes={"**/api/*": lambda route: route.abort()})
    assert "did not answer" in reader.text("[role=alert]")
    reader.page.unroute_all()
    assert reader.press("Try again").figure("leader") == "Chrome"
    reader.page.get_by_role("link", name="Can we use it?").wait_for()
    reader.errors[:] = [error for error in reader.errors if "Failed to load" not in error]


def test_the_manuals_tab_works_and_one_without_data_is_not_listed(healthy, visit):
    reader = visit(healthy, "range=7d&of=os", width=360, height=800)
    mobile = reader.figure("mobile")

    def serve(name, body):
        script = {"body": body, "content_type": "text/javascript"}
        reader.page.route(f"**/tabs/{name}.js", lambda route: route.fulfill(**script))

    serve("index", TAB_LIST)
    serve("shipped", (ROOT / "reports/tabs/index.js").read_text())
    serve("example", re.search(r"```js\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    reader.open("range=7d&of=os").press("Devices", role="link")
    assert reader.text("nav a") == "Usage Devices Can we use it? Online now Metrics Browser APIs"
    for tab in reader.page.locator("nav a").all():
        box = tab.bounding_box()
        assert box["x"] + box["width"] <= 360
        assert box["height"] >= 24
    assert f"phone {mobile}" in reader.text("#kinds svg")
    assert reader.query == {"range": "7d", "tab": "devices"}
    # A card that was made long before it came onto the page.
    assert reader.press("Metrics", role="link").text("#early .card-body") == "true"


def test_a_copied_link_names_its_days_and_shares_never_round_to_all_or_none(healthy, visit):
    reader = visit(healthy, "of=os")
    reader.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reader.press("Copy link").page.get_by_text("Copied").wait_for()
    link = reader.page.evaluate("navigator.clipboard.readText()")
    reader.page.context.clear_permissions()
    first, last = (healthy.today - timedelta(days=age) for age in (30, 1))
    assert link == f"{reader.url}?of=os&from={first}&to={last}"
    shares = f"{IMPORT}('./kit/format.js').then(kit => [0, 0.004, 99.996, 100].map(kit.percent))"
    assert reader.page.evaluate(shares) == ["0%", "<0.1%", ">99.9%", "100%"]


def test_it_works_under_a_proxys_path_prefix(healthy, new_reader):
    address = urlsplit(switch_to(healthy)).netloc

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            upstream = HTTPConnection(address)
            upstream.request("GET", self.path.removeprefix("/team/usage"))
            reply = upstream.getresponse()
            self.send_response(reply.status)
            for name in ("Content-Type", "Content-Security-Policy"):
                self.send_header(name, reply.getheader(name, ""))
            self.end_headers()
            self.wfile.write(reply.read())
            upstream.close()

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            reader = new_reader(f"http://127.0.0.1:{proxy.server_port}/team/usage/").open()
            assert reader.press("7 days").press("30 days").figure("leader") == "Chrome"
            assert reader.page.url == reader.url
        finally:
            proxy.shutdown()
