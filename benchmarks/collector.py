"""How many reports a second the collector commits, and how fast a load counts them."""

import asyncio
import json
import re
import statistics
import subprocess
from collections.abc import Iterator
from ipaddress import IPv4Network

from benchmarks.lab import ETL, Lab, require, show, timed

CLIENTS = 100
TARGET = "https://one.example/ping"
SETTINGS = f'[reach]\ntargets = ["{TARGET}"]\ntrusted_proxies = ["127.0.0.1"]\n'
# A range reserved for benchmarks. The addresses go in a header, and are never contacted.
VISITORS = IPv4Network("198.18.0.0/15")


def request(number: int) -> bytes:
    """An HTTP request with one report. One report in ten is of a failure."""
    body = json.dumps({"target": TARGET, "success": number % 10 > 0, "message": ""})
    return (
        "POST /probe HTTP/1.1\r\nHost: collector\r\nOrigin: https://one.example\r\n"
        f"X-Forwarded-For: {VISITORS[number % VISITORS.num_addresses]}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


async def client(port: int, requests: Iterator[bytes]) -> None:
    """Bare sockets, since an HTTP library would take more of the processor than the collector."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for each in requests:
        writer.write(each)
        reply = await reader.readuntil(b"\r\n\r\n")
        require(reply.startswith(b"HTTP/1.1 204"), "every report is accepted")
    writer.close()


def post_all(port: int, requests: list[bytes]) -> float:
    async def together() -> None:
        shared = iter(requests)
        await asyncio.gather(*(client(port, shared) for _ in range(CLIENTS)))

    return timed(lambda: asyncio.run(together()))


def run(lab: Lab) -> None:
    requests = [request(number) for number in range(max(5000, lab.views // 2000 * 10))]
    config = lab.folder / "collector.toml"
    config.write_text(SETTINGS)
    lab.create("collector")
    lab.etl("db", "upgrade", warehouse="collector")
    with subprocess.Popen(
        [ETL, "collect", "--port", "0", "--config", str(config)],
        env=lab.environment("collector"),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as collector:
        try:
            announced = collector.stdout and re.search(r":(\d+)/", collector.stdout.readline())
            if not announced:
                raise SystemExit("The collector did not start.")
            times = [post_all(int(announced[1]), requests) for _ in range(lab.runs)]
        finally:
            # Kill it, to prove that every report that it acknowledged was already stored.
            collector.kill()
    load = lab.etl("load", "--config", str(config), warehouse="collector")
    sent = len(requests) * lab.runs
    counted = lab.execute("collector", "select sum(hits), sum(failures) from report.daily_reach")
    require(counted == [(sent, sent // 10)], "each report is counted once")
    rate = len(requests) / statistics.median(times)
    show(f"Reports committed a second, {CLIENTS} clients", f"{rate:,.0f}", "none lost")
    show(f"Counting {sent:,} reports", f"{load.seconds:.1f} s", f"{load.megabytes:.0f} MB")
    lab.drop("collector")
