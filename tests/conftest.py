"""Disposable databases on one real PostgreSQL, which all test processes share."""

import gc
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

from etl.db import embedded
from etl.db.embedded import cluster
from etl.feeds.web_service import WebService
from tests.harness import Project, require_loopback
from tests.reuse import ReusingServer

pytest_plugins = ["tests.midnight", "tests.tiers"]

MEMORY = "/dev/shm"
MEMORY_NEEDED = 2 << 30
BROWSER = ExitStack()
# Fewer processes, and no optimising compiler, whose work a short-lived page never repays.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--in-process-gpu",
    "--js-flags=--no-maglev --no-turbofan --min-semi-space-size=32",
]
# Marionette turns off updates and telemetry. The first of these stops whatever else is left.
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
FIREFOX_LEAN = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "javascript.options.ion": False,
    # Without a GPU, each frame is drawn in software.
    "layout.frame_rate": 10,
}


def _fastest_folder():
    """Not pytest's folders: under root, the server runs as an account that cannot enter them."""
    with suppress(OSError):
        disk = os.statvfs(MEMORY)
        # A downloaded PostgreSQL may have to run from there.
        if disk.f_bavail * disk.f_frsize > MEMORY_NEEDED and not disk.f_flag & os.ST_NOEXEC:
            return MEMORY
    return "/tmp"


def pytest_configure(config):
    # Without its cache, each process that a test starts would compile the product again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.set_threshold(100_000)
    for name in [name for name in os.environ if name.startswith("ETL_")]:
        if not name.startswith("ETL_TEST_"):
            del os.environ[name]
    if not hasattr(config, "workerinput"):
        os.environ["ETL_TEST_HOME"] = tempfile.mkdtemp(prefix="etl-tests-", dir=_fastest_folder())


def pytest_collection_finish(session):
    # Otherwise each garbage collection walks every module and test again.
    gc.freeze()


def pytest_xdist_auto_num_workers(config):
    # Many tests spend their time waiting for a server or a browser.
    return os.cpu_count() + 1


def pytest_unconfigure(config):
    if not hasattr(config, "workerinput"):
        home = Path(os.environ["ETL_TEST_HOME"])
        embedded.stop(home)
        shutil.rmtree(home)


@pytest.fixture(autouse=True)
def no_real_web_service(monkeypatch):
    """Fail a test that calls a web service off loopback. `Project.start` guards subprocesses."""
    start = WebService.__init__

    def start_on_loopback(self, settings, default_url, key_headers):
        require_loopback(settings.base_url or default_url)
        start(self, settings, default_url, key_headers)

    monkeypatch.setattr(WebService, "__init__", start_on_loopback)


@pytest.fixture(autouse=True)
def no_wait_for_counters(monkeypatch):
    """An application publishes its statistics before each command."""
    monkeypatch.setattr("etl.feeds.table.counters.LONGEST_LAG", 0)


@pytest.fixture(scope="session")
def server():
    with ExitStack() as stack:
        # Up to eight test processes keep idle sessions on it.
        with mock.patch.dict(cluster.SETTINGS, max_connections="300"):
            home = Path(os.environ["ETL_TEST_HOME"])
            server = ReusingServer(stack.enter_context(embedded.running(home, create=True)))
        stack.enter_context(mock.patch("psycopg.connect", server.sessions.connect))
        yield server


@pytest.fixture
def project(server, tmp_path):
    """A folder with an etl.toml, an application with an empty view log, and an empty warehouse."""
    with Project(server, tmp_path) as project:
        yield project


@pytest.fixture
def app(project):
    return project.app


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is not here")
    return folder


def _find_browser(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {names[0]} is on PATH")
    return path


@cache
def _launch_chromium():
    path = _find_browser("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    BROWSER.callback(_launch_chromium.cache_clear)
    playwright = BROWSER.enter_context(sync_playwright())
    return BROWSER.enter_context(
        playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
    )


@pytest.fixture(scope="module")
def chromium():
    """The machine's Chromium. Close the contexts that you open."""
    return _launch_chromium()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """The machine's Firefox, through Marionette: Playwright needs a patched or a newer one."""
    path, folder = _find_browser("firefox-esr", "firefox"), str(tmp_path_factory.mktemp("firefox"))
    from marionette_driver.marionette import Marionette

    with pytest.MonkeyPatch.context() as patch:
        # Firefox then exits if it tries to connect to another machine.
        patch.setenv("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1")
        patch.setenv("HOME", folder)
        browser = Marionette(
            bin=path,
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=FIREFOX_OFFLINE | FIREFOX_LEAN,
            workspace=folder,
            gecko_log=folder,
        )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Consecutive files share a browser. Close it after them, or its event loop blocks asyncio."""
    try:
        return (yield)
    finally:
        if not (nextitem and (nextitem.path == item.path or "chromium" in nextitem.fixturenames)):
            BROWSER.close()
