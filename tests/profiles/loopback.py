"""Pages on loopback whose calls are known, and a way to profile them."""

import asyncio
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from playwright.async_api import async_playwright

from etl.errors import EtlError
from etl.subjects.profiles.browser import find_program, launch, record


def held(name):
    """Markup that keeps a page from loading until something fetches /release/NAME."""
    return f"<img src=/held/{name}>"


class Site(ThreadingHTTPServer):
    """`pages` has each path's HTML, or a function from the request to status, headers and text."""

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.told = pages, []
        self.released = {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The same pages, on another site.
        self.other = f"http://localhost:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        if path == "/tell":
            self.server.told.append(unquote(query))
        page = self.server.pages.get(path, lambda _: (404, {}, "absent"))
        match path.split("/"):
            case ["", "held", name]:
                self.server.released.setdefault(name, threading.Event()).wait(100)
            case ["", "release", name]:
                self.server.released.setdefault(name, threading.Event()).set()
        status, headers, text = page(self) if callable(page) else (200, {}, page)
        kind = "text/javascript" if path.endswith(".js") else "text/html"
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name, value.replace("OTHER", self.server.other))
        self.end_headers()
        self.wfile.write(text.replace("OTHER", self.server.other).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(pages):
    with Site(pages) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def measure_each(plans, unprofiled):
    """Each plan's profile or error, from one Chromium, which then loads `unprofiled()` plainly."""

    async def run():
        results = {}
        async with (
            async_playwright() as driver,
            await launch(driver, find_program(None)) as browser,
        ):
            for name, plan in plans.items():
                try:
                    results[name] = await record(browser, plan, None, lambda _: None)
                except EtlError as error:
                    results[name] = error
            await (await browser.new_page()).goto(unprofiled(), timeout=120_000)
        return results

    # The tests' own Playwright holds this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, run()).result()


def calls_by_place(profile):
    places = {}
    for (place, member), figures in profile.figures.items():
        label = f"{member.access} {'static ' * member.is_static}{member.name}"
        places.setdefault(tuple(place), Counter())[label.removeprefix("call ")] += figures.calls
    return places
