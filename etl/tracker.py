"""Report who is online from inside an application: `Tracker`, and middleware over it.

A request only adds to a dict. A thread does the rest, down to importing the database's code.
"""

import atexit
import inspect
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from etl.subjects.online.active_users import Buffer, active_user, failure_of

if TYPE_CHECKING:
    from etl.config import Settings

__all__ = ["ASGIMiddleware", "Tracker", "WSGIMiddleware"]

log = logging.getLogger(__name__)
Request = MutableMapping[str, Any]
# Gives a user's id, (id, platform), or None for a visitor who is not signed in.
Identify = Callable[[Any], object]
MOST_HELD = 100_000
SECONDS_TO_STOP = 5.0
SECONDS_BETWEEN_STARTS = 5

# A child that was forked in the middle of an import would wait for ever for that module.
_importing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_importing.acquire,
        after_in_parent=_importing.release,
        after_in_child=_importing.release,
    )


class Tracker:
    """Writes to the warehouse of `config`: a settings file, or else what `etl` would read.

    It may be made before a fork and shared by threads. Failures go to the logger `etl.tracker`.
    """

    def __init__(self, config: "str | Path | Settings | None" = None) -> None:
        self._config = Path(config).absolute() if isinstance(config, str | Path) else config
        # Keyed by process id, since a fork copies no thread. The parent's sender is kept, so that
        # the child never closes a connection that is not its own.
        self._senders: dict[int, _Sender] = {}
        self._failures: set[str] = set()

    def add(self, user: object, platform: object = None, *, agent: str = "") -> None:
        """Note that `user` is online. With no platform, the agent string gives it. Never raises."""
        try:
            sender = self._senders.get(os.getpid()) or self._start()
            if entry := active_user(user, platform, str(agent or "")):
                sender.buffer.add((entry,))
        except Exception as error:
            self._complain(error)

    def close(self, seconds: float = SECONDS_TO_STOP) -> None:
        """Write what is held, waiting at most `seconds`. The interpreter's exit does this too."""
        if sender := self._senders.pop(os.getpid(), None):
            atexit.unregister(self.close)
            sender.stop.set()
            if sender.is_alive():
                sender.join(seconds)

    def _start(self) -> "_Sender":
        ours = _Sender(self._config)
        if (sender := self._senders.setdefault(os.getpid(), ours)) is ours:
            atexit.register(self.close)
            sender.start()
        return sender

    def _see(self, identify: Identify, request: Request, agent_of: Callable[[Any], str]) -> None:
        try:
            found = identify(request)
            user, platform = found if isinstance(found, tuple) else (found, None)
            self.add(user, platform, agent=agent_of(request))
        except Exception as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        """Log each distinct failure only once, since logging delays the request."""
        if (failure := failure_of(error)) not in self._failures:
            self._failures.add(failure)
            log.warning("A user was not counted as online: %s. This is told only once.", failure)


class _Sender(threading.Thread):
    def __init__(self, config: "Path | Settings | None") -> None:
        super().__init__(name="etl-tracker", daemon=True)
        self._config = config
        self.buffer, self.stop = Buffer(MOST_HELD), threading.Event()

    def run(self) -> None:
        with _importing:
            import sqlalchemy.dialects.postgresql  # noqa: F401
            import ua_parser_builtins.lazy  # noqa: F401

            import etl.agents.parser  # noqa: F401
            from etl.config import Settings, read_settings
            from etl.db.warehouse import connect
            from etl.subjects.online.flusher import Flusher, OutageLog
            from etl.subjects.online.store import Store

        def send() -> None:
            given = self._config
            # Reading them imports a codec, and perhaps the time zones.
            with _importing:
                settings = given if isinstance(given, Settings) else read_settings(given)
            with connect(settings) as ours:
                Flusher(Store(ours), "tracker", self.buffer, log.warning).run(self.stop)

        outage = OutageLog(log.warning, "The tracker has stopped.")
        while not outage.attempt(send) and not self.stop.wait(SECONDS_BETWEEN_STARTS):
            pass


class WSGIMiddleware:
    """Calls `identify(environ)` after the application, so that it sees who was signed in."""

    def __init__(
        self,
        app: Callable[..., Iterable[bytes]],
        identify: Identify,
        tracker: Tracker | None = None,
    ) -> None:
        self.app, self.identify, self.tracker = app, identify, tracker or Tracker()

    def __call__(self, environ: Request, start_response: Callable[..., Any]) -> Iterable[bytes]:
        try:
            return self.app(environ, start_response)
        finally:
            self.tracker._see(self.identify, environ, _wsgi_agent)


class ASGIMiddleware:
    """`identify(scope)`, a plain function, is called as the response or the socket begins."""

    def __init__(
        self,
        app: Callable[..., Awaitable[None]],
        identify: Identify,
        tracker: Tracker | None = None,
    ) -> None:
        if inspect.iscoroutinefunction(identify):
            raise TypeError("identify must be a plain function, so that no request waits for it")
        self.app, self.identify, self.tracker = app, identify, tracker or Tracker()

    async def __call__(
        self, scope: Request, receive: Any, send: Callable[[Request], Awaitable[None]]
    ) -> None:
        async def send_and_see(message: Request) -> None:
            await send(message)
            if message.get("type") in ("http.response.start", "websocket.accept"):
                self.tracker._see(self.identify, scope, _asgi_agent)

        await self.app(scope, receive, send_and_see)


def _wsgi_agent(environ: Request) -> str:
    return str(environ.get("HTTP_USER_AGENT", ""))


def _asgi_agent(scope: Request) -> str:
    agents = (value for name, value in scope.get("headers", ()) if name == b"user-agent")
    return str(next(agents, b""), "latin-1")
