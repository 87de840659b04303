"""Each kind of log gives the hints that the browser sent, and loses no line to them."""

import json
from urllib.parse import quote

import pytest

from etl.agents.hinted import NO_HINTS, split
from tests.harness import CHROME, at
from tests.hints.helpers import BRAVE, COLUMNS, hinted_line
from tests.logs.helpers import line, tally

SENT = (BRAVE, '"15.0.0"', '"Pixel 9"')
HEADERS = ("Sec-Ch-Ua", "Sec-Ch-Ua-Platform-Version", "Sec-Ch-Ua-Model")
VARIABLES = ("$http_sec_ch_ua", "$http_sec_ch_ua_platform_version", "$http_sec_ch_ua_model")
OLD = line().decode().rstrip()
NGINX = (
    '$remote_addr - - [$time_local] "$request" $status $bytes "$http_referer" "$http_user_agent"'
)
APACHE = r"%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-Agent}i\""
ENTRY = {"time": "2025-03-01T12:00:00Z", "user_agent": CHROME}
W3C = f"#Fields: date time cs(User-Agent) {' '.join(f'cs({each})' for each in HEADERS)}\n"


def tail(values, each=' "{}"', quote_as='"'):
    return "".join(each.format(value.replace('"', quote_as)) for value in values)


def entry(names, values=SENT):
    return json.dumps(ENTRY | dict(zip(names, values, strict=True)))


def read(text, **settings):
    counts, summary = tally(f"{text}\n".encode(), **settings)
    assert not summary.bad
    return [split(agent.decode()) for _, agent in counts.elements()]


CADDY = {"User-Agent": [CHROME]} | {
    name: [value] for name, value in zip(HEADERS, SENT, strict=True)
}
LABELLED = hinted_line(at(1), SENT).decode().rstrip()
LOGS = [
    ({}, LABELLED),
    ({"format": NGINX}, LABELLED),
    ({"hints": {"brands": "b"}}, LABELLED.replace(" sec_ch_ua=", " b=")),
    ({"format": NGINX + tail(VARIABLES)}, OLD + tail(SENT, quote_as=r"\x22")),
    ({"format": NGINX + tail(VARIABLES, " {}")}, OLD + tail(SENT, " {}", r"\x22")),
    ({"format": f"log_format x escape=none '{NGINX}{tail(VARIABLES)}';"}, OLD + tail(SENT)),
    ({"format": APACHE + tail(HEADERS, r" \"%{{{}}}i\"")}, OLD + tail(SENT, quote_as=r"\"")),
    (
        {"format": NGINX + tail(("$ch_ua", "$ch_platform_version", "$ch_model")), "hints": COLUMNS},
        OLD + tail(SENT, quote_as=r"\x22"),
    ),
    ({}, entry(name[1:] for name in VARIABLES)),
    ({"hints": COLUMNS}, entry(COLUMNS.values())),
    ({}, json.dumps({"ts": 1740830400, "status": 200, "request": {"uri": "/", "headers": CADDY}})),
    ({}, W3C + "2025-03-01 12:00:00" + tail((v.replace(" ", "+") for v in (CHROME, *SENT)), " {}")),
    ({}, W3C + "2025-03-01\t12:00:00" + tail(map(quote, (CHROME, *SENT)), "\t{}")),
    ({}, W3C + "2025-03-01 12:00:00" + tail((CHROME, *SENT), quote_as='""')),
]


@pytest.mark.parametrize(("settings", "text"), LOGS)
def test_hints_are_read_as_sent_unless_they_are_off(settings, text):
    assert read(text, **settings) == [(CHROME, SENT)]
    assert read(text, **settings | {"hints": False}) == [(CHROME, NO_HINTS)]


def test_address_that_ends_like_a_label_is_no_hint():
    text = OLD.replace('"-"', '"https://example.com/ sec_ch_ua_model="')
    assert read(text) == [(CHROME, NO_HINTS)]


@pytest.mark.parametrize(("settings", "text"), LOGS[:8])
def test_lines_from_before_the_hints_were_logged_still_count(settings, text):
    found = read(f"{OLD}\n{text}\n{OLD}", **settings)
    assert sorted(found) == [(CHROME, NO_HINTS), (CHROME, NO_HINTS), (CHROME, SENT)]


def test_agent_that_only_its_hints_end_is_read_whole():
    format_ = '[$time_local] $http_user_agent "$http_sec_ch_ua"'
    text = f"[01/Mar/2025:12:00:00 +0000] {CHROME}" + tail([BRAVE], quote_as=r"\x22")
    assert read(text, format=format_) == [(CHROME, (BRAVE, "", ""))]


@pytest.mark.parametrize("junk", [None, 5, True, {"a": 1}, [], [[]], "\x1f\x1f", "x" * 100_000])
def test_junk_costs_no_line(junk):
    [(agent, hints)] = read(entry(COLUMNS.values(), [junk, "15.0.0", junk]), hints=COLUMNS)
    assert (agent, hints.platform_version) == (CHROME, "15.0.0")
