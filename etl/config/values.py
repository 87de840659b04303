"""The kinds of value that several tables of the settings share."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    SecretStr,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

# PostgreSQL reads these as fixed offsets, Python as zones with summer time.
ABBREVIATIONS = {"CET": "Paris", "MET": "Paris", "EET": "Athens", "WET": "Lisbon"}
URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?P<rest>.*)", re.IGNORECASE | re.DOTALL)


def zone_name(text: str) -> str:
    """The IANA spelling of a time zone, whatever its case."""
    wanted = text.strip().replace(" ", "_").upper()
    if wanted == "UTC":
        return wanted
    if wanted in ABBREVIATIONS:
        raise ValueError(
            f'"{text}" is ambiguous about summer time; name a place, '
            f'such as "Europe/{ABBREVIATIONS[wanted]}"'
        )
    zones = _zones()
    if wanted in zones:
        return zones[wanted]
    close = [key for key in zones if key.endswith(f"/{wanted}")] or get_close_matches(wanted, zones)
    example = zones[close[0]] if close else "Europe/Madrid"
    raise ValueError(f'"{text}" is not a time zone; use an IANA name, such as "{example}"')


@cache
def _zones() -> dict[str, str]:
    # "localtime" is whatever the machine is set to.
    return {zone.upper(): zone for zone in available_timezones() - {"localtime"}}


def _database_url(secret: SecretStr) -> SecretStr:
    """Refuse what libpq would misread, because its errors would quote a part of the password."""
    url = URL.fullmatch(secret.get_secret_value().strip())
    if not url:
        raise ValueError("is not a PostgreSQL URL; write postgresql://user:password@host/database")
    authority, _, path = url["rest"].partition("/")
    if authority.count("@") > 1 or "@" in path:
        raise ValueError("is ambiguous; inside a name or password write @ as %40 and / as %2F")
    return SecretStr(f"postgresql://{url['rest']}")


def _from_settings_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def source_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,62}", text):
        raise ValueError("a name takes up to 63 letters, digits, spaces, dots, _ and -")
    return text


def _as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


OneOrMore = BeforeValidator(_as_list)
Zone = Annotated[str, AfterValidator(zone_name)]
DatabaseUrl = Annotated[SecretStr, AfterValidator(_database_url)]
SettingsPath = Annotated[Path, AfterValidator(_from_settings_folder)]
Name = Annotated[str, AfterValidator(source_name)]
Identifier = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]+$")]


class Section(BaseModel):
    """A table of the settings file. An unknown key is an error, with the nearest known one."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, table: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in table if isinstance(table, dict) else ():
            if key not in known:
                close = get_close_matches(key.lower(), known, n=1)
                remedy = f'did you mean "{close[0]}"?' if close else f"use {', '.join(known)}"
                raise ValueError(f'there is no setting "{key}"; {remedy}')
        return table
