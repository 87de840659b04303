"""Find the settings file, lay the environment over it, and explain what is wrong with either."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from etl.config.settings import Settings
from etl.config.variables import remember
from etl.errors import UsageError
from etl.text_files import read_text

VARIABLES: dict[str, tuple[str, ...]] = {
    "ETL_WAREHOUSE_URL": ("warehouse", "url"),
    "ETL_HOME": ("warehouse", "home"),
    "ETL_TIMEZONE": ("timezone",),
    "ETL_SOURCE_URL": ("sources", "app", "url"),
    "ETL_SCHEDULE": ("schedule", "usage"),
    "ETL_SERVE_PASSWORD": ("serve", "password"),
    "ETL_SERVE_AUDIENCE_TOKEN": ("serve", "audience_token"),
    "ETL_SERVE_ALLOWED_HOSTS": ("serve", "allowed_hosts"),
}
# A second dollar sign makes it plain text.
REFERENCE = re.compile(r"(\$?)\$\{([A-Za-z_]\w*)\}", re.ASCII)


def read_settings(path: Path | None = None) -> Settings:
    """Read `path`, else `ETL_CONFIG`, else `etl.toml` if there is one. The environment wins."""
    named = path or os.environ.get("ETL_CONFIG")
    path = Path(named or "etl.toml").expanduser().absolute()
    found = bool(named) or path.exists()
    document = _read_toml(path) if found else {}
    variables = _lay_environment_over(document)
    document = _expanded(document, (), variables, path)
    try:
        settings = Settings.model_validate(document, context={"folder": path.parent})
    except ValidationError as error:
        raise UsageError(_explain(error, path, variables)) from None
    settings._origin = str(path) if found else f"{path} (no such file)"
    return settings


def _read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, "the settings")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}; {_advice(text, error)}.") from None


def _advice(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Name the character at which parsing stopped, if it came with a paste."""
    if place := re.search(r"at line (\d+), column (\d+)", str(error)):
        line, column = map(int, place.groups())
        if text.split("\n")[line - 1].lstrip().startswith("```"):
            return "that line is Markdown's fence round a piece of code, so delete it"
        if not (character := text.split("\n")[line - 1][column - 1 : column]).isprintable():
            name = unicodedata.name(character, "control character").lower()
            return f"that is a {name} (U+{ord(character):04X}), so delete it or type a plain space"
    return "text goes in straight quotes, and in single ones if it has backslashes"


def _expanded(
    value: Any, key: tuple[str, ...], left_alone: Collection[tuple[str, ...]], path: Path
) -> Any:
    """`value`, with each ${NAME} in its texts replaced by that environment variable."""

    def variable(reference: re.Match[str]) -> str:
        if reference[1]:
            return reference[0][1:]
        # An empty one would quietly turn a URL into that of another database.
        if not (found := os.environ.get(reference[2])):
            raise UsageError(
                f"{'.'.join(key)} in {path}: the environment variable {reference[2]} is not set, "
                f"or is empty; set it, or write ${reference[0]} if that is plain text."
            )
        if key[-1] in ("query", "where"):
            remember(found, reference[0])
        return found

    if isinstance(value, dict):
        return {k: _expanded(each, (*key, k), left_alone, path) for k, each in value.items()}
    if isinstance(value, list):
        return [_expanded(each, key, left_alone, path) for each in value]
    if isinstance(value, str) and key not in left_alone:
        return REFERENCE.sub(variable, value)
    return value


def _lay_environment_over(document: dict[str, Any]) -> dict[tuple[str, ...], str]:
    """Set each variable's key in `document`, and return the variable for each key so set."""
    used = {}
    for variable, key in VARIABLES.items():
        if not (value := os.environ.get(variable)):
            continue
        # Synthetic traffic must never reach the real warehouse that the environment may name.
        if document.get("demo") and key[0] != "serve":
            continue
        table: Any = document
        for name in key[:-1]:
            table = table.setdefault(name, {}) if isinstance(table, dict) else None
        if isinstance(table, dict):
            # A path in the environment starts at the current folder, not at the file.
            table[key[-1]] = Path(value).expanduser().absolute() if key[-1] == "home" else value
            used[key] = variable
    return used


def _explain(error: ValidationError, path: Path, variables: dict[tuple[str, ...], str]) -> str:
    problem = error.errors(include_input=False)[0]
    # pydantic also lists the members of a union that it tried, such as "literal[False]".
    key = tuple(
        str(part + 1 if isinstance(part, int) else part)
        for part in problem["loc"]
        if "[" not in str(part) and part != "constrained-str"
    )
    reason = {
        "missing": "this setting is required",
        "extra_forbidden": "there is no such setting",
        "model_type": "must be a [table] of settings",
        "dict_type": "must be a [table] of settings",
        "string_pattern_mismatch": "must not be empty",
        "string_too_short": "must not be empty",
    }.get(problem["type"], problem["msg"].removeprefix("Value error, "))
    variable = variables.get(key) or variables.get(key[:-1])
    place = variable or (f"{'.'.join(key)} in {path}" if key else f"In {path}")
    return f"{place}: {reason}{'' if reason.endswith('?') else '.'}"
