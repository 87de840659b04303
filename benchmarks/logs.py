"""Loads of an access log, against GoAccess."""

import json
import shutil
from collections import Counter
from pathlib import Path

from benchmarks import access_log, traffic
from benchmarks.lab import Lab, Measured, require, show
from benchmarks.loads import DAYS

# GoAccess's panels other than browsers and systems. They are turned off, to compare fairly.
OTHER_PANELS = (
    "VISITORS REQUESTS REQUESTS_STATIC NOT_FOUND HOSTS VISIT_TIMES VIRTUAL_HOSTS REFERRERS "
    "REFERRING_SITES KEYPHRASES STATUS_CODES REMOTE_USER CACHE_STATUS GEO_LOCATION ASN MIME_TYPE "
    "TLS_TYPE"
)
KINDS = "select sum(requests), sum(pages), sum(assets) from report.dailyuseragentuse"


def run(lab: Lab) -> None:
    lines, log = lab.views // 2, lab.folder / "access.log"
    agents = traffic.agents(lab.agents)
    peaks: list[float] = []

    def load(expected: Counter[str]) -> Measured:
        measured = lab.etl("load", str(log), warehouse="warehouse")
        written = expected.total(), expected["page"], expected["asset"]
        require(lab.execute("warehouse", KINDS) == [written], "each line counts once, by its kind")
        return measured

    def first_load(expected: Counter[str]) -> Measured:
        lab.create("warehouse")
        return load(expected)

    def ours() -> float:
        measured = first_load(kinds)
        peaks.append(measured.megabytes)
        return measured.seconds

    kinds = access_log.write(log, lines, agents)
    rivals = {"first": ours, "idle": lambda: load(kinds).seconds}
    if shutil.which("goaccess"):
        rivals["goaccess"] = lambda: _goaccess(lab, log, lines)
    seconds = lab.in_turn(rivals)
    print(f"{lines:,} lines in {DAYS} days take {log.stat().st_size / 1e6:,.0f} MB")
    print(f"{kinds['page']:,} are page views, and {kinds['asset']:,} are assets")
    if peer := seconds.get("goaccess"):
        ratio = f"we are {peer / seconds['first']:.2f}x as fast"
        show("GoAccess, browser and OS panels", f"{peer:.2f} s", ratio)
    else:
        show("GoAccess", "skipped", "there is no goaccess on PATH")
    show("First load", f"{seconds['first']:.2f} s", f"{max(peaks):.0f} MB")
    show("Load with nothing new", f"{seconds['idle']:.2f} s")

    for size, strings, what in (
        (lines // 5, agents, "lines"),
        (lines // 5, None, "distinct agents"),
    ):
        measured = first_load(access_log.write(log, size, strings))
        memory = f"{measured.megabytes:.0f} MB"
        show(f"First load of {size:,} {what}", f"{measured.seconds:.2f} s", memory)
    log.unlink()


def _goaccess(lab: Lab, log: Path, lines: int) -> float:
    report = lab.folder / "goaccess.json"
    options = ["--no-global-config", "--no-progress", "--log-format=COMBINED", f"--output={report}"]
    panels = [f"--ignore-panel={panel}" for panel in OTHER_PANELS.split()]
    seconds = lab.process(["goaccess", str(log), *options, *panels]).seconds
    found = json.loads(report.read_text(encoding="utf-8"))
    require(found.keys() == {"general", "browsers", "os"}, "GoAccess makes two panels")
    require(found["general"]["valid_requests"] == lines, "GoAccess reaches our count")
    return seconds
