"""The page of settings is generated from the classes of etl/config/."""

import ast
import inspect
import json
import re
import tomllib
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin
from zoneinfo import ZoneInfo

from pydantic import BaseModel, SecretStr

from etl.config import Settings, digest, reach, remote
from etl.config.loader import VARIABLES
from etl.operations.catalog import SUBJECTS
from etl.operations.timetable import timetable_of
from tests.docs.pages import DOCS, ROOT, assert_current, cell

TEMPLATE = Path(__file__).with_name("settings_template.md").read_text()
PLACE = re.compile(r"\{\{ (\w+) \}\}")
KINDS = {bool: "boolean", int: "integer", float: "number", Decimal: "number", date: "date"}
SECRETS = {
    digest.PASSWORD_VARIABLE: ("digest", "mail", "password"),
    remote.KEY_VARIABLE: ("remote", "api_key"),
    reach.KEY_VARIABLE: ("reach", "maxmind", "license_key"),
}


def is_table(annotation):
    return inspect.isclass(annotation) and issubclass(annotation, BaseModel)


def tables_in(annotation):
    if is_table(annotation):
        yield annotation
        parts = [field.annotation for field in annotation.model_fields.values()]
    else:
        parts = get_args(annotation)
    for part in parts:
        yield from tables_in(part)


TABLES = {table.__name__: table for table in tables_in(Settings)}


@cache
def descriptions(table):
    """The text under each field. Pydantic could read it, but would do so at every start."""
    if table is BaseModel:
        return {}
    body = ast.parse(inspect.getsource(table)).body[0].body
    return descriptions(table.__base__) | {
        field.target.id: text.value.value
        for field, text in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def kind(annotation):
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kind(parts[0])
    if origin is Literal:
        return ", ".join(f"`{json.dumps(each)}`" for each in parts)
    if origin in (list, tuple):
        return f"list of {kind(parts[0])}s"
    if origin:
        return " or ".join(dict.fromkeys(kind(each) for each in parts if each is not type(None)))
    if is_table(annotation):
        return "table"
    return "path" if annotation is Path else KINDS.get(annotation, "string")


def bounds(field):
    signs = {"gt": ">", "ge": "≥", "le": "≤"}
    return "".join(
        f", {sign} {getattr(each, name):,}"
        for each in field.metadata
        for name, sign in signs.items()
        if hasattr(each, name)
    )


def default(field):
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True, validated_data={})
    if value in (None, "", (), []) or isinstance(value, BaseModel | SecretStr | date):
        return ""
    return f"`{value if isinstance(value, Decimal) else json.dumps(value)}`"


def keys(table):
    yield "| Key | Type | Default | Meaning |\n|---|---|---|---|"
    described = [each for each in table.model_fields.items() if each[0] in descriptions(table)]
    # A class's own keys matter more than those that it shares.
    for name, field in sorted(described, key=lambda each: each[0] in descriptions(table.__base__)):
        yield (
            f"| `{field.alias or name}` | {kind(field.annotation)}{bounds(field)} "
            f"| {default(field)} | {cell(descriptions(table)[name])} |"
        )


def jobs():
    yield "| Key | Default |\n|---|---|"
    for job in [*SUBJECTS, "digest"]:
        yield f'| `{job}` | `"{timetable_of(job, Settings(), ZoneInfo("UTC")).expression}"` |'


def variables():
    yield "| Variable | Sets |\n|---|---|"
    for variable, key in (VARIABLES | SECRETS).items():
        yield f"| `{variable}` | `{'.'.join(key)}` |"


def test_page_is_current():
    parts = {name: keys(table) for name, table in TABLES.items()}
    parts |= {"jobs": jobs(), "variables": variables()}

    assert sorted(PLACE.findall(TEMPLATE)) == sorted(parts), "each table needs its place"
    assert_current("settings.md", [PLACE.sub(lambda m: "\n".join(parts[m[1]]), TEMPLATE).strip()])


def test_every_setting_has_a_description():
    undescribed = [
        f"{table.__name__}.{name}"
        for table in TABLES.values()
        for name, field in table.model_fields.items()
        if name not in descriptions(table) and not any(tables_in(field.annotation))
    ]

    assert undescribed == []


def test_every_variable_is_listed():
    source = "".join(path.read_text() for path in (ROOT / "etl").rglob("*.py"))
    page = (DOCS / "reference/settings.md").read_text()

    assert set(re.findall(r'"(ETL_\w+)"', source)) == set(re.findall(r"`(ETL_\w+)`", page))


def test_example_is_valid():
    example = re.search(r"```toml\n(.*?)```", TEMPLATE, re.DOTALL)[1]
    document = tomllib.loads(example.replace("${DATABASE_URL}", "postgresql://reader@db/app"))
    settings = Settings.model_validate(document)

    assert (list(settings.table_sources()), list(settings.log_sources())) == (["app"], ["www"])
