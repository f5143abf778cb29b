-- Marks some briefly described topics as routine.
update internal.descriptions set is_routine = true where topic_id in (select topic_id from found)
