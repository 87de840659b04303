"""The file feed: what tells an edited copy, and what tells that lines are lacking."""

from alembic import op

revision = "0014_file_samples"
down_revision = "0013_metric_revisions"

TABLES = """
-- etl.feeds.files.positions describes the columns.
alter table warehouse.files
add column first_time timestamptz,
add column sample bytea,
add column retry_at timestamptz,
add column is_confirmed boolean not null default false,
add column is_copy boolean not null default false,
add column unsure_days date[] not null default '{}',
add column runs bytea,
add column run_digests bigint[],
add column path bytea;

create index on warehouse.files (source_id, last_time);
-- A load searches this once for each file that it adds, so a list of pending entries would not pay.
create index on warehouse.files using gin (run_digests) with (fastupdate = off);

-- The file that ends the period was still being written when a load last saw it.
alter table warehouse.file_coverage add column is_cut boolean not null default false;

-- A source's lines in each hour since 1970 that has any.
create table warehouse.file_hours (
    source_id integer not null references warehouse.sources,
    hour integer not null,
    records bigint not null,
    primary key (source_id, hour)
);

-- etl.feeds.files.losses describes the columns.
create table warehouse.file_losses (
    source_id integer not null references warehouse.sources,
    name text not null,
    days date[] not null,
    lines bigint not null,
    first_time timestamptz,
    last_time timestamptz,
    file_id bigint references warehouse.files on delete cascade,
    seal bytea
);

create index on warehouse.file_losses (file_id);

-- etl.feeds.files.answers describes the columns.
create table warehouse.file_answers (
    source_id integer not null references warehouse.sources,
    name bytea not null,
    other_name bytea not null,
    answer text not null check (answer in ('copy', 'new'))
);
"""


def upgrade() -> None:
    op.execute(TABLES)
