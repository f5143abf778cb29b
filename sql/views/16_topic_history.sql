-- One row is a merge, a split or a move.
create or replace view topic_history as
select write_number as sequence, run_id, change, from_topic_id, to_topic_id, document_count
from internal.topic_history;

comment on view topic_history is 'A merge, a split or a move of documents between topics.';
comment on column topic_history.sequence is 'Rises with time; changes that were made together share it.';
comment on column topic_history.run_id is 'The run that made the change; null if a user did.';
comment on column topic_history.change is 'merge (the first topic ended), split (the second began) or move.';
comment on column topic_history.from_topic_id is 'The topic that the documents left.';
comment on column topic_history.to_topic_id is 'The topic that they joined, which may since have been merged.';
comment on column topic_history.document_count is 'The documents that changed topic, reprints included.';
