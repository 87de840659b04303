"""One report server, in a thread of the test process, that serves each test's warehouse in turn.

No test waits for a server to start, and the browser's cache of the page's files serves them all.
"""

import socket
import threading
from contextlib import contextmanager
from functools import cache

import uvicorn
from fastapi import Response

from etl.db.warehouse import open_for_reading
from etl.web.app import create_app

APPS = {}


class SharedServer:
    def __init__(self):
        self.project = None
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        config = uvicorn.Config(self, lifespan="off", log_config=None, access_log=False)
        server = uvicorn.Server(config)
        threading.Thread(target=server.run, args=[[listener]], daemon=True).start()

    async def __call__(self, scope, receive, send):
        await APPS.get(self.project, Response(status_code=503))(scope, receive, send)


shared_server = cache(SharedServer)


@contextmanager
def serving(project):
    """Within the block, tests can open this project's page."""
    with open_for_reading(project.read_settings()) as warehouse:
        APPS[project] = create_app(warehouse)
        try:
            yield
        finally:
            del APPS[project]


def switch_to(project):
    """Point the server at a project that is being served, and return the page's URL."""
    assert project in APPS, "open it within `with serving(project)`"
    shared_server().project = project
    return shared_server().url
