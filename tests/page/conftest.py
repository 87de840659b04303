"""Two served warehouses, which the tests only read: one in good health, and one with a history."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import CHROME, FIREFOX, GOOGLEBOT, IE8, IPHONE, Project, at
from tests.page.reader import Reader
from tests.page.serving import serving, shared_server, switch_to

MARKUP = "=<img src=x onerror=alert(1)>"
RARE_APPS = 12


@pytest.fixture(scope="session")
def healthy(server, tmp_path_factory):
    """Seventy days up to today. Chrome 142 replaces 141, Firefox grows, and the tail is long."""
    with Project(server, tmp_path_factory.mktemp("healthy")) as project:
        app, other = project.app, project.new_app()
        project.source["retention_days"] = 365
        project.settings["sources"]["shop"] = {"url": other.url, "retention_days": 365}
        names = [MARKUP, *(f"App {number}" for number in range(1, RARE_APPS))]
        rules = [
            {"pattern": f"^rare{n}/", "browser_name": name, "agent_kind": "app"}
            for n, name in enumerate(names)
        ]
        project.settings["agents"] = {"rules": rules}
        midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        for age in range(70):
            when = midnight - timedelta(days=age)
            app.log(when, CHROME, 10 + age)
            app.log(when, CHROME.replace("141", "142"), max(0, 60 - 2 * age))
            app.log(when, FIREFOX, 20 - age // 5)
            app.log(when, GOOGLEBOT, 4)
            other.log(when, IPHONE, 13 + age % 7)
        yesterday = midnight - timedelta(days=1)
        app.log(yesterday, IE8, 40)
        app.log(yesterday, None)
        for number in range(RARE_APPS):
            app.log(yesterday, f"rare{number}/ <script>alert(1)</script>", 20 - number)
        project.load(only="usage")
        project.today = midnight.date()
        with serving(project):
            yield project


@pytest.fixture(scope="session")
def troubled(server, tmp_path_factory):
    """Six views a day, long ago. Day 1 is partial; an outage left 21 and 22 missing, and 23
    partial. A second source runs from day 50, and is behind: it is open on 58, the first on 60.
    """
    with Project(server, tmp_path_factory.mktemp("troubled")) as project:
        app, late = project.app, project.new_app()
        app.log_days(1, 20)
        project.load(at(20, "23:00"), only="usage")
        app.log_days(21, 60)
        app.purge(at(23, "09:00"))
        late.log_days(50, 58)
        project.settings["sources"]["late"] = {"url": late.url, "retention_days": 365}
        assert project.etl("source", "confirm", "late").code == 0
        project.load(at(60, "23:00"), only="usage")
        with serving(project):
            yield project


class SharedPage:
    """One page for all tests, since a new context costs as much as a dozen redraws."""

    def __init__(self):
        self.reader = self.loaded_for = None

    def get(self, chromium):
        if not self.reader or self.reader.page.is_closed():
            self.reader = Reader(chromium.new_context(), shared_server().url)
            self.loaded_for = None
        return self.reader


@pytest.fixture(scope="session")
def shared_page():
    return SharedPage()


@pytest.fixture
def shared_reader(chromium, shared_page):
    """Afterwards, checks that the page logged no error and asked no other host."""
    reader = shared_page.get(chromium)
    reader.page.bring_to_front()
    # The online tab goes on asking for its count after its own test has ended.
    reader.errors.clear()
    reader.requests.clear()
    yield reader
    reader.page.unroute_all()
    reader.check()


@pytest.fixture
def browse(visit, shared_reader, shared_page, request):
    """Follows a link in the open page, which reloads only for another warehouse or test file."""

    def browse(project, query="", **window):
        if shared_page.loaded_for == (project, request.path):
            switch_to(project)
            return shared_reader.set_window(**window).go(query)
        reader = visit(project, query, **window)
        shared_page.loaded_for = (project, request.path)
        return reader

    return browse


@pytest.fixture
def visit(shared_reader, shared_page):
    """Loads the page afresh, for a test that routes its requests or needs it untouched."""

    def visit(project, query="", routes=None, **window):
        # The old page must not ask its questions of the new warehouse, as it would when resized.
        shared_reader.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
        switch_to(project)
        shared_page.loaded_for = None
        shared_reader.set_window(**window)
        for pattern, handler in (routes or {}).items():
            shared_reader.page.route(pattern, handler)
        return shared_reader.open(query)

    return visit


@pytest.fixture
def new_reader(chromium):
    """A reader of any URL in a context of its own, as for a time zone or a touch screen."""
    readers = []
    with ExitStack() as stack:

        def new_reader(url, **options):
            readers.append(Reader(stack.enter_context(chromium.new_context(**options)), url))
            return readers[-1]

        yield new_reader
    for reader in readers:
        reader.check()
