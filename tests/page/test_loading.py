"""The page loads a tab's code when the tab is first shown, and each file only once."""

import re

import httpx
import pytest

from tests.page.reader import IMPORT
from tests.page.serving import switch_to

SUPPORT = "Can we use it?"


def tabs_loaded(reader):
    return {found[1] for url in reader.requests if (found := re.search(r"/tabs/(\w+)/", url))}


def test_a_tab_is_loaded_when_it_is_first_shown(healthy, visit):
    reader = visit(healthy)
    assert tabs_loaded(reader) == {"usage"}
    assert len(reader.requests) == len(set(reader.requests)) < 85

    assert reader.press(SUPPORT, role="link").figure("target")
    assert tabs_loaded(reader) == {"usage", "support"}
    assert (
        reader.page.evaluate("getComputedStyle(document.querySelector('.question')).gap") == "12px"
    )


def test_a_quick_change_of_tab_never_shows_the_other_tabs_figures(healthy, visit):
    reader, held = visit(healthy), []
    page, usage = reader.page, reader.text("main")
    page.route("**/tabs/support/index.js", lambda route: held.append(route))

    with page.expect_request("**/tabs/support/index.js"):
        page.get_by_role("link", name=SUPPORT).click()
    assert (reader.text("h1"), reader.text(".grid")) == (SUPPORT, "Loading the report…")

    reader.press("Usage", "#tabs", "link").release(held[0])
    page.evaluate(f"{IMPORT}('./tabs/support/index.js').then(() => null)")
    assert reader.settle().text("main") == usage
    assert not [url for url in reader.requests if "api/features" in url]


@pytest.mark.parametrize("file", ["tabs/support/verdict.js", "styles/support.css"])
def test_a_tab_that_does_not_load_says_so_and_a_reload_brings_it(healthy, visit, file):
    reader = visit(healthy)
    reader.page.route(f"**/{file}", lambda route: route.abort())

    assert "did not load" in reader.press(SUPPORT, role="link").text("[role=alert]")
    assert reader.text(".figure") == ""
    assert reader.press("Usage", "#tabs", "link").figure("leader") == "Chrome"

    reader.page.unroute_all()
    reader.press(SUPPORT, role="link").errors.clear()
    with reader.page.expect_event("load"):
        reader.page.get_by_role("button", name="Reload the page").click()
    assert reader.settle().figure("target")


def test_a_page_whose_own_code_does_not_load_says_so(healthy, visit):
    reader = visit(healthy, routes={"**/kit/card.js": lambda route: route.abort()})

    assert "The page did not load" in reader.text("[role=alert]")
    reader.errors.clear()


def test_the_page_spares_the_server_its_notes(healthy):
    url = f"{switch_to(healthy)}api/browsers"
    with httpx.Client(trust_env=False) as client:
        full, bare = client.get(url), client.get(url, headers={"Report-Notes": "omit"})

    assert "Left out" in full.headers["Report-Notes"]
    assert (bare.headers["Report-Notes"], bare.json()) == ("", full.json())
    assert bare.headers["ETag"] != full.headers["ETag"]
