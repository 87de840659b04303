"""The catalog of the reports of metrics."""

from dataclasses import replace

from sqlalchemy import Connection

from etl.reporting.formats import as_text
from etl.reporting.report import Options, Report, Result, Topic
from etl.subjects.metrics.options import FigureOptions, MetricOptions, SeriesOptions, TotalsOptions

AMOUNTS = {"total", "minimum", "maximum", "average"}


class FiguresReport(Report):
    """A report whose rows have a breakdown and amounts."""

    def run(self, connection: Connection, options: Options, *, with_notes: bool = True) -> Result:
        result = super().run(connection, options, with_notes=with_notes)
        is_raw = isinstance(options, FigureOptions) and options.raw
        return _with_text_amounts(result) if is_raw else _with_flat_breakdowns(result)


def _with_text_amounts(result: Result) -> Result:
    """Give amounts as text, for readers of JSON, such as JavaScript, that would round a number."""
    rows = [
        [as_text(v) if name in AMOUNTS and v is not None else v for name, v in record.items()]
        for record in result.records()
    ]
    return replace(result, rows=rows)


def _with_flat_breakdowns(result: Result) -> Result:
    place = result.columns.index("breakdown")
    names = sorted({name for row in result.rows for name in row[place] or ()})
    headings = [f"breakdown.{name}" if name in result.columns else name for name in names]
    rows = [
        [*row[:place], *map((row[place] or {}).get, names), *row[place + 1 :]]
        for row in result.rows
    ]
    columns = [*result.columns[:place], *headings, *result.columns[place + 1 :]]
    return replace(result, columns=columns, rows=rows, spelt_out=["subject", *headings])


REPORTS = (
    Report(
        "metrics", "The metrics that have been loaded.", "metrics/reports/list", group=Topic.BEYOND
    ),
    FiguresReport(
        "metric",
        "One metric by day, week or month.",
        "metrics/reports/metric",
        SeriesOptions,
        "name",
        group=Topic.BEYOND,
    ),
    FiguresReport(
        "metric-totals",
        "One metric's totals, and their change in percent against the period before.",
        "metrics/reports/totals",
        TotalsOptions,
        "name",
        group=Topic.BEYOND,
    ),
    FiguresReport(
        "metric-revisions",
        "The figures of a metric that loads replaced, or declined to.",
        "metrics/reports/revisions",
        MetricOptions,
        "name",
        group=Topic.BEYOND,
    ),
    Report(
        "metric-days",
        "Which days of a metric are complete, open, partial or missing.",
        "metrics/reports/days",
        MetricOptions,
        "name",
        group=Topic.BEYOND,
    ),
    Report(
        "metric-choices",
        "The 1,000 busiest subjects and breakdown values of a metric.",
        "metrics/reports/choices",
        MetricOptions,
        "name",
        group=Topic.HIDDEN,
    ),
    Report(
        "metric-extent",
        "The default range of a metric, and the days stored.",
        "metrics/reports/extent",
        MetricOptions,
        "name",
        group=Topic.HIDDEN,
    ),
)
