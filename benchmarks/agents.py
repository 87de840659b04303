"""Measure the agent parser: accuracy on labelled sets, and distinct strings a second.

python benchmarks/agents.py FOLDER [--misses]
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import yaml

from etl.agents.fields import ROBOTS
from etl.agents.parser import AgentParser
from etl.config.agents import AgentSettings

# "Mainstream" is decided by the label alone: these are ua-parser-js's labels, with our spelling.
BROWSERS = {
    "Chrome": "Chrome",
    "Chrome WebView": "Android WebView",
    "Safari": "Safari",
    "Mobile Safari": "Safari",
    "Firefox": "Firefox",
    "Edge": "Edge",
    "IE": "Internet Explorer",
    "IEMobile": "Internet Explorer",
    "Opera": "Opera",
    "Opera Mobi": "Opera",
    "Opera Tablet": "Opera",
    "Samsung Internet": "Samsung Internet",
}
LINUXES = (
    "Linux, Ubuntu, Kubuntu, Debian, debian, Mint, SUSE, Gentoo, gentoo, Arch, Slackware, Fedora, "
    "Mandriva, Raspbian, CentOS, PCLinuxOS, Red Hat, redhat, Zenwalk, Deepin, Linpus, Manjaro, "
    "elementary OS, Sabayon, Linspire, Joli"
)
SYSTEMS = {
    "Windows": "Windows",
    "Mac OS": "macOS",
    "iOS": "iOS",
    "Android": "Android",
    "Android-x86": "Android",
    "Chromium OS": "ChromeOS",
    **dict.fromkeys(LINUXES.split(", "), "Linux"),
}
HANDHELDS = {"mobile": "phone", "tablet": "tablet"}
OTHER_DEVICES = dict.fromkeys(["smarttv", "console", "wearable", "embedded"], "other")
# isbot's list of browsers ends with groups named so. They hold bots that it lets through.
LEFTOVERS = "ZZZ"
SPEED_STRINGS = 20_000
START_UP = """
import time
from etl.config.agents import AgentSettings
start = time.process_time()
from etl.agents.parser import AgentParser
AgentParser(AgentSettings()).parse("zzqx")
print(time.process_time() - start)
"""


class Case(NamedTuple):
    agent: str
    expected: object
    got: object


def grouped_agents(path: Path, without: tuple[str, ...] = ()) -> list[str]:
    groups = yaml.safe_load(path.read_text(encoding="utf-8"))
    return [agent for name in groups if not name.startswith(without) for agent in groups[name]]


def labelled_agents(path: Path) -> list[str]:
    return [case["ua"] for case in json.loads(path.read_text(encoding="utf-8"))]


def labelled(
    parser: AgentParser, path: Path, label: str, spellings: dict[str, str], field: str
) -> Iterator[Case]:
    for case in json.loads(path.read_text(encoding="utf-8")):
        if expected := spellings.get(case["expect"].get(label)):
            yield Case(case["ua"], expected, getattr(parser.parse(case["ua"]), field))


def truthful(parser: AgentParser, path: Path) -> Iterator[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            parsed = parser.parse(row["ua_string"])._asdict()
            expected = {key: row[key] or None for key in parsed if row.get(key, "*") != "*"}
            yield Case(row["ua_string"], expected, {key: parsed[key] for key in expected})


def kinds(parser: AgentParser, agents: list[str], robots: bool) -> Iterator[Case]:
    for agent in agents:
        yield Case(agent, robots, parser.parse(agent).agent_kind in ROBOTS)


def measures(parser: AgentParser, folder: Path) -> dict[str, Iterator[Case]]:
    browsers, systems, devices = (
        folder / f"ua-parser-js-{name}.json" for name in ("browser", "os", "device")
    )
    bots, people = folder / "isbot-bots.yml", folder / "isbot-people.yml"
    named_programs = grouped_agents(people, without=(LEFTOVERS,))
    return {
        "Misleading strings, every field": truthful(parser, folder / "truthful.csv"),
        "Mainstream browser family": labelled(parser, browsers, "name", BROWSERS, "browser_name"),
        "Mainstream system": labelled(parser, systems, "name", SYSTEMS, "os_name"),
        "Phone or tablet": labelled(parser, devices, "type", HANDHELDS, "device_type"),
        "TV, console, wearable": labelled(parser, devices, "type", OTHER_DEVICES, "device_type"),
        "Bots and tools found": kinds(parser, grouped_agents(bots), robots=True),
        "People kept: named programs": kinds(parser, named_programs, robots=False),
        "People kept: the whole file": kinds(parser, grouped_agents(people), robots=False),
        "People kept: the device set": kinds(parser, labelled_agents(devices), robots=False),
    }


def speed_samples(folder: Path) -> dict[str, list[str]]:
    with (folder / "truthful.csv").open(encoding="utf-8", newline="") as file:
        current = [row["ua_string"] for row in csv.DictReader(file)]
    return {
        "Today's traffic (truthful.csv)": current,
        "Phones, tablets and their apps": labelled_agents(folder / "ua-parser-js-device.json"),
        "Rare and old browsers": grouped_agents(folder / "isbot-people.yml"),
        "Bots": grouped_agents(folder / "isbot-bots.yml"),
    }


def strings_a_second(parser: AgentParser, agents: list[str]) -> float:
    """The median of five passes. The parser has no cache, so a repeat costs as much as any."""
    strings = list(islice(cycle(agents), SPEED_STRINGS))
    seconds = []
    for _ in range(5):
        start = time.process_time()
        for agent in strings:
            parser.parse(agent)
        seconds.append(time.process_time() - start)
    return SPEED_STRINGS / statistics.median(seconds)


def start_up_seconds() -> float:
    """The median time, in five new processes, to import the parser and compile all its rules."""
    command = [sys.executable, "-c", START_UP]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(5))


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the agent parser.")
    options.add_argument("folder", type=Path, help="the folder of labelled sets")
    options.add_argument("--misses", action="store_true", help="print each miss, and skip speed")
    arguments = options.parse_args()
    parser = AgentParser(AgentSettings())
    for title, measure in measures(parser, arguments.folder).items():
        cases = list(measure)
        misses = [case for case in cases if case.expected != case.got]
        right = len(cases) - len(misses)
        print(f"{title:32} {right:4} of {len(cases):4}  {right / len(cases):7.1%}")
        for miss in misses if arguments.misses else ():
            print(f"    {miss.expected} but got {miss.got}: {miss.agent}")
    if arguments.misses:
        return
    for title, agents in speed_samples(arguments.folder).items():
        print(f"{title:32} {strings_a_second(parser, agents):,.0f} strings a second")
    print(f"{'Start-up':32} {start_up_seconds():.2f} seconds")


if __name__ == "__main__":
    main()
