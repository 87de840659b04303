"""The table feed: what a source has deleted of its counted days, and what was confirmed."""

from alembic import op

revision = "0015_table_feed"
down_revision = "0014_file_samples"

TABLES = """
alter table warehouse.days
add column checksum bigint,
add column hours bigint[] not null default '{}',
add column hour_checksums bigint[] not null default '{}';

-- By `etl source confirm`, for the source's next load.
alter table warehouse.sources add column confirmed boolean not null default false;

-- When a load last took a table's census, and what it noted to tell later writes by.
alter table warehouse.sources
add column census_on date,
add column last_census jsonb;

-- The time column whose times a load has found to move, until a load is let through.
alter table warehouse.sources add column refused_time_column text;

-- A table's last loads, and the signs of a selective purge: etl.feeds.table.purges.LossHistory.
alter table warehouse.sources add column loss_history jsonb;

-- The days of which a log's lines were read, and left out for its first_day or last_day.
alter table warehouse.sources add column days_passed_over date[] not null default '{}';

-- Pairs of sources whose counts look alike, and were confirmed to be of different views.
create table warehouse.distinct_sources (
    source_id integer not null references warehouse.sources on delete cascade,
    other_id integer not null references warehouse.sources on delete cascade,
    primary key (source_id, other_id)
);

-- The stored views less the rows that a table held at its last recount, to tell late rows by.
-- It is negative for an agent that rows were changed to. Purged days are dropped.
create table warehouse.deleted_views (
    views bigint not null,
    source_id integer not null,
    day date not null,
    useragent_id integer not null,
    primary key (source_id, day, useragent_id)
);
"""


def upgrade() -> None:
    op.execute(TABLES)
