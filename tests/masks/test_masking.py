"""What is left of a string, with no database."""

import json
import re
from importlib import metadata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.agents.fields import ROBOTS
from etl.agents.hashed_pattern import HashedPattern
from etl.agents.masking import Masker
from etl.agents.parser import AgentParser
from etl.config.agents import AgentSettings
from tests.harness import CHROME, FIREFOX, GOOGLEBOT, IE8, IPHONE

USER, BOT = "user@masked.invalid", "bot@masked.invalid"
parse = AgentParser(AgentSettings()).parse
masker = Masker(AgentSettings())
without_addresses = masker.without_addresses


@pytest.mark.parametrize(
    ("agent", "stored"),
    [
        (f"{CHROME} nurse@clinic.example", f"{CHROME} {USER}"),
        (f"{CHROME} (Ana.O'Brien+till@mail.clínica.es; 7)", f"{CHROME} ({USER}; 7)"),
        (f"{IPHONE} user=ana%40x.org&b=c@d.org", f"{IPHONE} user={USER}&b={USER}"),
        (f"{FIREFOX} ana@x.org".replace(" ", "+"), f"{FIREFOX} {USER}".replace(" ", "+")),
        ("Till/2.1%20ana%2Bb%2540x.org", f"Till/2.1%20{USER}"),
        (f"{CHROME}%20%C3%B1a%2Ed%c3%adaz%40cl%C3%ADnica%2Ees%3B7", f"{CHROME}%20{USER}%3B7"),
        (rf"{CHROME} nu\xC3\xB1ez@cl\xC3\xADnica.es", f"{CHROME} {USER}"),
        (f"{CHROME} zoom=90%nurse@x.org", f"{CHROME} zoom=90%{USER}"),
        (f"{CHROME} ana@till7", f"{CHROME} {USER}"),
        (f"{CHROME} (ana%40till-7%3B 2; b@c).", f"{CHROME} ({USER}%3B 2; {USER})."),
        ('Till/2.1 ("Ana Ruiz"@till7)', "Till/2.1 (masked@0.0)"),
        (rf'{CHROME} "a" \"Ana Ruiz\"@till7', f'{CHROME} "a" {USER}'),
        (rf"{CHROME} \x22Ana\x22@x.org %22A%20R%22%40x.org", f"{CHROME} {BOT} {BOT}"),
        (f'{CHROME} "ana@x.org"', f'{CHROME} "{USER}"'),
        ("Feedbin feed-id:1 - ana@x.org", f"Feedbin feed-id:1 - {USER}"),
        ("Google-Apps-Script (ana@x.org)", f"Google-Apps-Script ({USER})"),
        ("WhatsApp/2.23 A ana@x.org", f"WhatsApp/2.23 A {USER}"),
        ("python-requests/2.31 (ana@x.org)", f"python-requests/2.31 ({USER})"),
        ("MyScraper/1.0 (ana@x.org)", f"MyScraper/1.0 ({USER})"),
        ("Till/2.1 (googlebot@x.org)", f"Till/2.1 ({USER})"),
        (f"{CHROME} +ana@x.org", f"{CHROME} bot@masked.invalid"),
        ("Till/2.1 (Linux; ana7@163.cn)", "Till/2.1 (Linux; masked@0.0)"),
    ],
)
def test_address_is_replaced_and_a_person_stays_a_person(agent, stored):
    assert without_addresses(agent) == without_addresses(stored) == stored
    assert parse(agent).agent_kind == parse(stored).agent_kind


@pytest.mark.parametrize(
    "agent",
    [
        "Mozilla/5.0 (compatible; ClaudeBot/1.0; +claudebot@anthropic.com)",
        "Mozilla/5.0 (compatible; Ezooms/1.0; ezooms.bot@gmail.com)",
        "Mozilla/5.0 (compatible; GPTBot/1.2; +ops@x.org)",
        "ia_archiver (+http://www.alexa.com/site/help/webmasters; contact@x.org)",
        f"{IPHONE} (Ecosia ios@9.2.3.1367)",
        f"{IPHONE} Instagram 330.0 (en_IR@calendar=gregorian; en)",
        "till@1.0.0-rc.final",
        "till@v2 npm@latest shop@Till/2.1 @scope/till logo@2x (sr_RS@latin; +@handle)",
        "Till/2 en%40calendar%3Dgregorian",
    ],
)
def test_known_bots_contact_and_what_is_no_address_stay(agent):
    assert without_addresses(agent) == agent


@pytest.mark.parametrize(
    "agent",
    [
        "Mozilla/5.0 (compatible; Ezooms/1.0; ana@x.org)",
        "Mozilla/5.0 (Windows; U; Windows NT 5.1; fr; rv:1.8.1) VoilaBot BETA 1.2 (ana@x.org)",
        "LiveJournal.com (ana@x.org; for http://www.livejournal.com/users/a/; 1 readers)",
    ],
)
def test_unlisted_bot_loses_its_contact_and_nothing_else(agent):
    assert without_addresses(agent) == agent.replace("ana@x.org", USER)
    assert parse(without_addresses(agent)) == parse(agent)


def test_no_listed_bot_or_browser_changes_sides_with_an_address_in_it():
    package = metadata.distribution("crawler-user-agents")
    listed = json.loads(
        package.locate_file("crawleruseragents/crawler-user-agents.json").read_bytes()
    )
    agents = [each for entry in listed for each in entry["instances"] if "@" in each]
    agents += [
        f"{start} {address}"
        for start in (CHROME, FIREFOX, IPHONE, IE8, "Dalvik/2.1.0 (Linux; U; Android 13)", "Till/2")
        for address in ("ana@x.org", "talbot@x.org", "7@163.cn", "scan@x.org", "(+a@x.org)")
    ]
    for agent in agents:
        sides = {parse(each).agent_kind in ROBOTS for each in (agent, without_addresses(agent))}
        assert len(sides) == 1, agent


def test_masks_change_no_real_strings_browser_system_or_device(shared_data):
    lines = (n for path in (shared_data / "agents").iterdir() for n in path.read_text().split("\n"))
    for text in (each for each in lines if "@" in each):
        before, after = parse(text), parse(without_addresses(text))
        assert before.agent_kind in ROBOTS or before == after, text


def test_whoever_a_rule_knows_by_an_address_stays_on_that_side():
    rules = [
        {"pattern": r"probe@corp\.example", "agent_kind": "bot"},
        {"pattern": r"@tills\.example", "agent_kind": "app"},
    ]
    mask = Masker(AgentSettings(rules=rules)).without_addresses
    assert parse(mask(f"{CHROME} probe@corp.example")).agent_kind == "bot"
    assert mask("Till/2.1 (ana@tills.example)") == "Till/2.1 (masked@0.0)"
    assert parse("Till/2.1 (masked@0.0)").agent_kind not in ROBOTS


PIECES = [
    *(
        "ab",
        "ba",
        "a",
        "abc",
        "B",
        r"\.",
        r"a\.b",
        r"\x61b",
        r"\d",
        ".",
        "[ab]c",
        "[]a]",
        "b+",
        "ab*",
    ),
    *(
        "c{2}",
        "b+?",
        "(ab|c)",
        "(?:ca)+",
        "(?<=ab|ca)",
        "(?!ab)",
        r"\b",
        "|bc",
        r"\(",
        "{",
        "a{,2}",
    ),
]


@given(
    st.sampled_from(["", "(?i)"]),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4),
    st.lists(st.text("abcAB.1({]", max_size=12), max_size=6),
)
def test_hashed_pattern_matches_just_what_the_plain_one_does(flag, pieces, texts):
    pattern = flag + "".join(pieces)
    if not re.search(pattern, ""):
        hashed = HashedPattern.of(pattern, b"salt")
        for text in texts:
            assert hashed.replace(text, "#") == re.sub(
                pattern, lambda found: found[0] and "#", text
            )


def test_no_word_of_a_pattern_is_kept():
    parts = HashedPattern.of(r"(?i)(Ana Diaz|jsmith\.k)-\d+", b"salt").parts
    assert [part if isinstance(part, str) else part[:2] for part in parts] == [
        *("(?i)", "(", (8, "A"), "|", (8, "j"), ")", r"\-", r"\d", "+")
    ]


def test_masked_bot_stays_a_bot_and_an_endless_string_is_cut():
    assert (
        parse(masker.without(HashedPattern.of("Googlebot.*html", b""), GOOGLEBOT)).agent_kind
        == "bot"
    )
    assert (
        masker.without(HashedPattern.of(r"\w+-ana", b""), "a" * 250_000 + "-ana")
        == "a" * 4000 + "[masked]"
    )


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("", "empty string"), ("a*", "empty string"), ("(a", "backslash"), ("(?x)a b", "no flag")],
)
def test_unfit_pattern_is_refused(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        HashedPattern.of(pattern, b"")
