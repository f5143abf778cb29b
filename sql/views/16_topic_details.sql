-- One row is a thread of a large topic.
create or replace view topic_threads as
select topic_id, threads.rank, threads.title, threads.document_count
from internal.threads
join internal.topics using (topic_id)
where topics.merged_into is null;

comment on view topic_threads is 'A thread of a large topic: documents on one side of it.';
comment on column topic_threads.topic_id is 'The live topic.';
comment on column topic_threads.rank is 'From 1, the largest thread first.';
comment on column topic_threads.title is 'The title that TextRank chose among the thread''s documents.';
comment on column topic_threads.document_count is 'Its documents; estimated from a sample past 200 distinct texts.';

-- One row is a notable day of a long topic.
create or replace view topic_timeline as
select topic_id, timelines.day, timelines.document_id, timelines.headline, timelines.document_count
from internal.timelines
join internal.topics using (topic_id)
where topics.merged_into is null;

comment on view topic_timeline is 'A notable day of a long topic: its first, its last, or one of its busiest.';
comment on column topic_timeline.topic_id is 'The live topic.';
comment on column topic_timeline.day is 'The day, in the workspace''s zone.';
comment on column topic_timeline.document_id is 'The document that stands for the day.';
comment on column topic_timeline.headline is 'That document''s title, else a short sentence from it.';
comment on column topic_timeline.document_count is 'The topic''s documents on the day, reprints included.';

-- One row is a link from a live topic to another; every link is here in both directions.
create or replace view related_topics as
with directed as (
    select topic_id, related_topic_id, similarity from internal.links
    union all
    select related_topic_id, topic_id, similarity from internal.links
),
live as (
    select topic_id from internal.topics where merged_into is null
)
select topic_id, related_topic_id, round(similarity::double, 3) as similarity
from directed
where topic_id in (select topic_id from live) and related_topic_id in (select topic_id from live);

comment on view related_topics is 'A link between two live topics that are near in words and time, in both directions.';
comment on column related_topics.topic_id is 'A live topic.';
comment on column related_topics.related_topic_id is 'The live topic that it is related to.';
comment on column related_topics.similarity is 'How far they share names, words and days, up to 1.';
