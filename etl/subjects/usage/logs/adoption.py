"""Let a source in the settings take over the files that `etl load FILE` began to count."""

from etl.config.sources import LogSource
from etl.db import sql
from etl.feeds import sources
from etl.feeds.files.paths import matching
from etl.feeds.files.recognition import head_at
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS, NAME, UNNAMED_LOGS
from etl.subjects.usage.merge_sources import merge


def adopt(work: Work, name: str, source: LogSource) -> bool:
    """Merge the source of unnamed files into this one, if it has counted one of its files."""
    connection = work.connection
    known = sources.known(connection, NAME)
    old, this = known.get(UNNAMED_LOGS), known.get(name)
    if not old or old.name in work.settings.sources:
        return False
    if this and (this.retired_at or this.address != LOGS_ADDRESS):
        return False
    query = "select head from warehouse.files where source_id = :id"
    heads = set(sql.run_text(connection, query, id=old.id).scalars())
    if not any(head_at(path) in heads for path in matching(source.paths)):
        return False
    if this:
        merge(work, old, this)
    else:
        sources.rename(connection, NAME, old.name, name)
    return True
