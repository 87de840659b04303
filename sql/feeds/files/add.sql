-- Record how far a file has been read. One row.
insert into warehouse.files (
    source_id, head, read_with, first_time, last_time, tail_size, tail_digest, skipped, retry_at,
    sample, is_confirmed, is_copy, unsure_days, runs, run_digests, path,
    size, lines, digest, checkpoints, opening, closing
)
values (
    :source_id, :head, :read_with, :first_time, :last_time, :tail_size, :tail_digest, :skipped,
    :retry_at, :sample, :is_confirmed, :is_copy, :unsure_days::date[], :runs,
    :run_digests::bigint[], :path, :size, :lines, :digest, :checkpoints, :opening, :closing
)
returning id
