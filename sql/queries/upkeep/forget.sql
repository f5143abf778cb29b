-- Remove the documents of temp.forgotten, and whatever was worked out from their words.
create or replace temp table forgotten_topics as
select topic_id from internal.topics
where coalesce(merged_into, topic_id) in (
    select topic_id from internal.memberships semi join temp.forgotten using (document_id)
);

update internal.topics
set changed_write = (select write_number from internal.state)
where topic_id in (select topic_id from temp.forgotten_topics);

delete from internal.descriptions where topic_id in (select topic_id from temp.forgotten_topics);
update internal.hot_lists set title = null where topic_id in (select topic_id from temp.forgotten_topics);

-- The earliest reprint that stays becomes the original.
with heirs as (
    select duplicate_of, min(document_id) as heir_id
    from internal.memberships
    anti join temp.forgotten using (document_id)
    where duplicate_of in (select document_id from temp.forgotten)
    group by duplicate_of
)
update internal.memberships
set duplicate_of = nullif(heirs.heir_id, memberships.document_id)
from heirs
where memberships.duplicate_of = heirs.duplicate_of;

-- Ids have no gaps, so a term that no document has is blanked, not deleted.
update internal.terms set term = '', word = '' where document_count = 0 and term != '';
delete from internal.names where name not in (select term from internal.terms);

delete from internal.imports
where origin in (select origin from internal.documents semi join temp.forgotten using (document_id));
