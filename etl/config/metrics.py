"""The `[metrics.NAME]` tables."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from etl.config.values import Identifier, Name, Section, SettingsPath


def is_currency(breakdown: str) -> bool:
    return "currenc" in breakdown.lower().replace("concurrenc", "")


class Metric(Section):
    """A query that yields `occurred_at`, and optionally `subject`, `value` and breakdowns."""

    source: Name
    """The name of a source that is a database."""
    query: str | None = None
    """One `select` that returns `occurred_at`, and optionally `subject`, `value` and breakdowns."""
    query_file: SettingsPath | None = None
    """A file that holds the query, in place of `query`."""
    additive: list[Identifier] = Field(default_factory=list)
    """The breakdowns across which values may be added up. A currency is refused."""
    retention_days: int | None = Field(None, gt=0, le=36_500)
    """How long every row of the query is kept. Within that time, a stored day follows changes in
    the source. If some rows go sooner than others, give the shortest time, before the first load.
    If none are purged, give 36500."""

    @field_validator("additive")
    @classmethod
    def _has_no_currency(cls, names: list[str]) -> list[str]:
        if currency := next(filter(is_currency, names), None):
            raise ValueError(f'currencies are never added together; take "{currency}" out')
        return names

    @model_validator(mode="after")
    def _has_one_query(self) -> Self:
        if (self.query is None) == (self.query_file is None):
            raise ValueError("set either query or query_file")
        return self
