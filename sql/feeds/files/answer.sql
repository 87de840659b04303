-- Store what the user has said of two logs, in place of any earlier answer.
with earlier as (  -- noqa: ST03
    delete from warehouse.file_answers
    where (name, other_name) in ((:name, :other_name), (:other_name, :name))
    returning name
)

insert into warehouse.file_answers (source_id, name, other_name, answer)
values (:source_id, :name, :other_name, :answer)
