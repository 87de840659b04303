"""How many lines a second `etl watch` keeps up with, and what a request pays for the tracker."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from functools import partial

from benchmarks.lab import ETL, Lab, require, show, timed
from etl.config import Settings
from etl.tracker import Tracker

PLATFORMS = ("desktop", "ios", "android")
LINES_PER_USER = 20
REQUESTS = 200_000
LONGEST_WAIT_SECONDS = 600
TOTAL = "select users from report.online where platform = 'total'"


def _token(user: int) -> str:
    token = f"x-turnstile|{PLATFORMS[user % 3]}|10.1.{user % 250}.7|{user}"
    return f"I, [2026-11-30T11:03:21 #812] INFO -- : {token} GET /orders/{user} 200 41.3ms\n"


def _json(user: int) -> str:
    fields = {"method": "GET", "path": f"/orders/{user}", "status": 200, "duration": 41.3}
    visitor = {"user_id": user, "platform": PLATFORMS[user % 3], "ip_address": "10.1.2.7"}
    return json.dumps(fields | visitor) + "\n"


def run(lab: Lab) -> None:
    lines = lab.views // 5
    for name, line_of in {"tokens": _token, "JSON lines": _json}.items():
        measured = sorted(_catch_up(lab, line_of, lines) for _ in range(lab.runs))
        seconds, processor = measured[len(measured) // 2]
        show(
            f"etl watch, {lines:,} {name}",
            f"{lines / seconds:,.0f}/s",
            f"until all {lines // LINES_PER_USER:,} users were counted; "
            f"{processor:.1f} s of its processor time, with its start",
        )
    tracker = Tracker(Settings.model_validate({"warehouse": {"url": lab.url("online")}}))
    seconds = timed(partial(_requests, tracker))
    tracker.close(LONGEST_WAIT_SECONDS)
    show("Tracker.add", f"{seconds / REQUESTS * 1e6:.1f} µs", "while its thread starts and writes")


def _requests(tracker: Tracker) -> None:
    for number in range(REQUESTS):
        tracker.add(number % 1000, "ios")


def _catch_up(lab: Lab, line_of: Callable[[int], str], lines: int) -> tuple[float, float]:
    """Wall and CPU seconds from a burst of lines until its last user shows as online."""
    lab.create("online")
    users, log, config = lines // LINES_PER_USER, lab.folder / "app.log", lab.folder / "online.toml"
    log.write_text("")
    config.write_text(f'[online]\npaths = ["app.log"]\nwindow_seconds = {LONGEST_WAIT_SECONDS}\n')
    everyone = "".join(map(line_of, range(users))).encode()
    command, env = [ETL, "watch", "--config", str(config)], lab.environment("online")
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as watcher:
        try:
            require(bool(watcher.stdout and watcher.stdout.readline()), "the watcher starts")
            start = time.perf_counter()
            with log.open("ab") as file:
                file.writelines([everyone] * LINES_PER_USER)
                file.write(line_of(users).encode())
            while lab.execute("online", TOTAL) != [(users + 1,)]:
                require(time.perf_counter() - start < LONGEST_WAIT_SECONDS, "all users are counted")
                time.sleep(0.25)
            seconds = time.perf_counter() - start
        finally:
            watcher.terminate()
        usage = os.wait4(watcher.pid, 0)[2]
    return seconds, usage.ru_utime + usage.ru_stime
