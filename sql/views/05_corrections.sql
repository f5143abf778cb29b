-- One row is what a user has said about a live topic, or about one that it absorbed.
create or replace view internal.topic_labels as
with labels as (
    select
        coalesce(topics.merged_into, topics.topic_id) as live_topic_id,
        corrections.correction_id,
        corrections.action,
        corrections.detail
    from internal.corrections
    join internal.topics using (topic_id)
    where not corrections.is_undone and corrections.action in ('rename', 'mute', 'unmute')
)
select
    live_topic_id as topic_id,
    arg_max(detail, correction_id) filter (action = 'rename') as title,
    coalesce(arg_max(action, correction_id) filter (action != 'rename') = 'mute', false) as is_muted
from labels
group by live_topic_id;

-- One row is a correction that a user made.
create or replace view corrections as
select correction_id, made_at, action, topic_id, detail, is_undone
from internal.corrections;

comment on view corrections is 'A correction that a user made.';
comment on column corrections.correction_id is 'The number that `topic undo` takes.';
comment on column corrections.made_at is 'When it was made.';
comment on column corrections.action is 'merge, split, move, rename, mute or unmute.';
comment on column corrections.topic_id is 'The topic that it made or changed.';
comment on column corrections.detail is 'The new title, or what was moved.';
comment on column corrections.is_undone is 'True once it has been undone.';
