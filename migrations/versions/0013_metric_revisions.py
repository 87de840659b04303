"""Keep every figure of a metric that a load replaces, or declines to."""

from alembic import op

revision = "0013_metric_revisions"
down_revision = "0012_profile_keys"

TABLES = """
-- One row per load, day, subject and breakdown whose figures differed from the source's.
create table warehouse.metric_revisions (
    source_id integer not null references warehouse.sources,
    day date not null,
    subject text,
    breakdown jsonb not null,
    revised_at timestamptz not null,
    replaced boolean not null,
    stored_events bigint not null,
    stored_valued_events bigint not null,
    stored_total numeric,
    stored_minimum numeric,
    stored_maximum numeric,
    source_events bigint not null,
    source_valued_events bigint not null,
    source_total numeric,
    source_minimum numeric,
    source_maximum numeric
);

create index on warehouse.metric_revisions (source_id, day);

-- etl.subjects.metrics.days.StoredDay describes the columns.
alter table warehouse.metric_days
    add column total numeric not null default 0,
    add column frozen boolean,
    add column disputed boolean not null default false,
    add column declined numeric;
"""

STORED_DAYS = """
update warehouse.metric_days set frozen = true
from warehouse.days
inner join warehouse.metrics on days.source_id = metrics.source_id
where
    (metric_days.source_id, metric_days.day) = (days.source_id, days.day)
    and (
        metric_days.rolled_back
        or days.source_rows < days.events
        or metric_days.definition <> metrics.definition
    );

alter table warehouse.metric_days drop column rolled_back;

update warehouse.metric_days set total = facts.total
from (
    select source_id, day, coalesce(sum(total), 0) as total
    from warehouse.metric_facts
    group by source_id, day
) as facts
where (metric_days.source_id, metric_days.day) = (facts.source_id, facts.day);
"""


def upgrade() -> None:
    op.execute(TABLES)
    op.execute(STORED_DAYS)
