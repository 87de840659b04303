"""The tracker and its middleware, inside an application."""

import asyncio
import socket
import sys
import threading

import pytest

from etl.config import Settings
from etl.tracker import ASGIMiddleware, Tracker, WSGIMiddleware
from tests.harness import CHROME, GOOGLEBOT, IPHONE

FORKING = """
import os, sys
from etl.tracker import Tracker
assert not {"sqlalchemy", "psycopg", "pydantic"} & sys.modules.keys()
# On a busy machine, the imports alone may outlast the usual wait at exit.
Tracker.close.__defaults__ = (60,)
tracker = Tracker()
tracker.add("parent", "desktop")
if not os.fork():
    tracker.add("child", "ios")
    sys.exit()
tracker.add("parent again", "desktop")
sys.exit(os.wait()[1])
"""
# Prints each module that the tracker's thread imports while a fork could happen.
UNGUARDED_IMPORTS = """
import sys, threading
from etl import tracker
class Spy:
    def find_spec(self, name, *_):
        if threading.current_thread().name == "etl-tracker" and not tracker._importing.locked():
            print(name)
sys.meta_path.insert(0, Spy())
ours = tracker.Tracker()
ours.add("ana", agent="Mozilla/5.0 (iPhone; CPU iPhone OS 16_3 like Mac OS X) Safari/604.1")
ours.close(60)
"""


@pytest.fixture
def tracker(logs):
    tracker = Tracker(logs.read_settings())
    yield tracker
    tracker.close(60)


def wsgi_app(environ, start_response):
    environ["user"] = environ["sign_in"]
    return [b"page"]


def test_wsgi_counts_people_whom_the_application_signed_in(logs, tracker):
    site = WSGIMiddleware(wsgi_app, lambda environ: environ["user"], tracker)
    visits = [(1, CHROME), ("1", IPHONE), (2, GOOGLEBOT), (None, CHROME), ((3, "tv"), "curl/8")]

    for user, agent in visits:
        assert site({"sign_in": user, "HTTP_USER_AGENT": agent}, None) == [b"page"]
    tracker.close(60)

    assert logs.online() == {"desktop": 1, "ios": 1, "tv": 1, "total": 2}


def test_asgi_counts_requests_and_sockets(logs, tracker):
    sent = []

    async def app(scope, receive, send):
        scope["user"] = scope["type"]
        await send({"type": scope["reply"]})

    async def send(message):
        sent.append(message["type"])

    site = ASGIMiddleware(app, lambda scope: scope["user"], tracker)
    replies = {"http": "http.response.start", "websocket": "websocket.accept", "lifespan": "done"}
    for kind, reply in replies.items():
        scope = {"type": kind, "reply": reply, "headers": [(b"user-agent", IPHONE.encode())]}
        # Playwright may hold this thread's event loop.
        thread = threading.Thread(target=asyncio.run, args=[site(scope, None, send)])
        thread.start()
        thread.join()
    tracker.close(60)

    assert (sent, logs.online()) == (list(replies.values()), {"ios": 2, "total": 2})


def test_a_raising_callback_fails_no_request_and_is_told_once(tracker, caplog):
    site = WSGIMiddleware(wsgi_app, lambda environ: int(environ["user"]), tracker)

    assert [site({"sign_in": "secret"}, None) for _ in range(3)] == [[b"page"]] * 3

    assert (caplog.text.count("ValueError"), "secret" in caplog.text) == (1, False)


def test_a_database_that_never_answers_holds_up_neither_requests_nor_the_end():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"postgresql://etl@127.0.0.1:{mute.getsockname()[1]}/usage"
        tracker = Tracker(Settings(warehouse={"url": url}))
        tracker.add(0, "ios")
        with mute.accept()[0] as waiting:
            for user in range(1000):
                tracker.add(user, "ios")
            tracker.close(0.05)
            # The tracker is still waiting for its answer, so nothing above waited for it.
            assert waiting.recv(1000)
            with pytest.raises(BlockingIOError):
                waiting.recv(1, socket.MSG_DONTWAIT)


def test_it_imports_lightly_survives_a_fork_and_writes_at_exit(logs):
    with logs.start("-W", "ignore", "-c", FORKING, program=sys.executable) as application:
        assert (application.communicate()[1], application.returncode) == ("", 0)

    assert logs.online() == {"desktop": 2, "ios": 1, "total": 3}


def test_no_fork_can_interrupt_an_import(logs):
    logs.settings["timezone"] = "Europe/Madrid"
    with logs.start("-c", UNGUARDED_IMPORTS, program=sys.executable) as application:
        assert application.communicate() == ("", "")

    assert logs.online()["total"] == 1


def test_swapped_arguments_store_no_id_as_a_platform(logs, tracker):
    for user in (42, "alice", "bob@example.com"):
        tracker.add("ios", user)
    for user in (7, "carol@example.com", "0b9e3c5e-6c0f-4c8e-9a55-2f1d1f6f8a10"):
        tracker.add("kiosk", user)
    for user in ("usr_k3Jd9sLq", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "kXyTbWqPzLmNvRsHuJgK4tYwQpZx"):
        tracker.add("kiosk", user)
    tracker.add("dave", "kiosk-2")
    tracker.close(60)

    assert logs.online() == {"ios": 3, "kiosk-2": 1, "unknown": 1, "total": 5}
