-- Every document has a thread. Until the next run finds them, each topic is one thread.
alter table internal.memberships add column thread_id bigint;
update internal.memberships set thread_id = topic_id;

-- The next run tokenises and places every document again, which parts the stories that format 1 fused.
-- Until then each keeps its topic, and corrections stand in any case.
update internal.memberships
set revision = 0
where document_id not in (select document_id from internal.documents where text is null);
update internal.tokens
set revision = 0
where document_id not in (select document_id from internal.documents where text is null);
update internal.progress set reached = 0 where stage = 'tokenise';

-- One row is a thread that ever existed. Its topic is that of its documents.
create table internal.thread_ids (
    thread_id bigint not null,
    -- The live thread that now holds it.
    merged_into bigint
);
insert into internal.thread_ids select distinct thread_id, null from internal.memberships;
