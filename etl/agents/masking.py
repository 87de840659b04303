"""Take personal data out of a string, without changing whether it is a person's."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from etl.agents.fields import ROBOTS
from etl.agents.hashed_pattern import HashedPattern
from etl.agents.text import readable
from etl.config.agents import AgentSettings

if TYPE_CHECKING:
    from etl.agents.parser import AgentParser

REMEMBERED = 64
# A pattern may take quadratic time, and no real string is near this length.
LONGEST_SEARCHED = 4000
# Some rules take an e-mail address for a sign of a bot, so a placeholder must have the same effect
# as what it replaces. These read as an ordinary address, as no address, and as a crawler's.
FOR_AN_ADDRESS = ("user@masked.invalid", "masked@0.0", "bot@masked.invalid")
FOR_OTHER_TEXT = ("[masked]", "[masked bot]")
# A client or a log may have percent-encoded any of it, once or twice, or escaped its accents.
_PERCENT, _HEX = "%(?:25)?", r"[\da-f]"
_ACCENT = rf"(?:{_PERCENT}|\\x)[89a-f]{_HEX}"
_OUTSIDE_AN_ESCAPE = rf"(?!(?<=%){_HEX}{_HEX}|(?<=%{_HEX}){_HEX})"
_AT, _DOT = f"(?:@|{_PERCENT}40)", rf"(?:\.|{_PERCENT}2e)"
_LABEL = rf"(?:[\w-]|{_ACCENT}|{_PERCENT}2d){{1,63}}+"
# A version, as in `ios@9.2.beta`, is no domain.
_AT_A_DOMAIN = rf"{_AT}(?!masked\.invalid\b|\d+\.\d)(?:{_LABEL}{_DOT}){{1,9}}[^\W\d_]{{2,63}}"
# A host with no dot, but not a locale (`sr_RS@latin`, `en@calendar=x`), a release (`till@v2`,
# `till@latest`), or the start of a product's name (`x@Till/2`).
_RELEASE = r"(?:v\d+|latest|next|stable|alpha|beta|canary|nightly)\b"
_AT_A_HOST = (
    rf"(?<!\+)(?<!(?-i:[a-z]_[A-Z]{{2}})){_AT}(?!{_RELEASE})(?=[^\W\d_]){_LABEL}"
    rf"(?![\w=/]|{_PERCENT}(?:3d|2f)|{_DOT}\w)"
)
# As sent, or as a log escapes it.
_QUOTE = rf'(?:\\?"|\\x22|{_PERCENT}22)'
_QUOTED = rf"{_QUOTE}(?:(?!{_QUOTE}).){{1,99}}+{_QUOTE}"


def _address(plus: str) -> re.Pattern[str]:
    first, later = rf"[\w{plus}]|{_ACCENT}", rf"[\w.'{plus}-]|{_ACCENT}|{_PERCENT}(?:2[7bde]|5f)"
    plain = f"{_OUTSIDE_AN_ESCAPE}(?:{first})(?:{later}){{0,99}}+"
    return re.compile(f"(?i)(?:{_QUOTED}|{plain})(?:{_AT_A_DOMAIN}|{_AT_A_HOST})")


ADDRESS = _address("+")
# For a string that has a plus for each space.
_ADDRESS_BETWEEN_PLUSES = _address("")


class Masker:
    """Masks strings, heeding only those of the user's rules that are about e-mail addresses.

    So no other change of settings can change the string under which an agent is stored.
    """

    def __init__(self, settings: AgentSettings) -> None:
        self._settings = AgentSettings(rules=[r for r in settings.rules if "@" in r.pattern])
        self._kind = lru_cache(REMEMBERED)(lambda agent: self._parser.parse(agent).agent_kind)

    def without_addresses(self, agent: str) -> str:
        """The string with its e-mail addresses replaced, unless they are a known bot's contact."""
        if not ("@" in agent or "%40" in agent or "%2540" in agent):
            return agent
        address = _ADDRESS_BETWEEN_PLUSES if " " not in agent and "+(" in agent else ADDRESS
        bare = address.sub("", agent)
        if bare == agent or self._is_known_bot(agent, bare):
            return agent
        return self._replaced(agent, partial(address.sub, string=agent), FOR_AN_ADDRESS)

    def without(self, pattern: HashedPattern, agent: str) -> str:
        """The string with every match masked, and also any part beyond the length searched."""
        start = agent[:LONGEST_SEARCHED]
        rest = FOR_OTHER_TEXT[0] if len(agent) > LONGEST_SEARCHED else ""
        if pattern.replace(start, "") == start:
            return start + rest
        return self._replaced(agent, partial(pattern.replace, start), FOR_OTHER_TEXT) + rest

    def _replaced(
        self, agent: str, replace_with: Callable[[str], str], stand_ins: Sequence[str]
    ) -> str:
        """The string with the first stand-in that leaves a person a person, and a bot a bot."""
        was_robot = self._kind(agent) in ROBOTS
        for stand_in in stand_ins:
            if (self._kind(masked := replace_with(stand_in)) in ROBOTS) == was_robot:
                return masked
        return replace_with(stand_ins[0])

    def _is_known_bot(self, agent: str, bare: str) -> bool:
        """Whether the string is on the public list, and not just for a word in its address."""
        from etl.agents.robots import carries_contact, listed_name

        if self._kind(agent) != "bot" or "Headless" in agent:
            return False
        text = readable(agent)
        if not ((name := listed_name(text)) and carries_contact(name, text)):
            return False
        # The list knows a few bots by their address alone, or by their name as it is spelt there.
        is_named = name.lower() in bare.lower() or listed_name(readable(bare)) is not None
        return "@" in name or (is_named and self._kind(bare) == "bot")

    @cached_property
    def _parser(self) -> "AgentParser":
        # Imported here, since compiling the rules takes longer than a load with nothing new.
        from etl.agents.parser import AgentParser

        return AgentParser(self._settings)
