-- Note the topics that temp.user_placed will empty, and the old ids that lead to them.
with emptied as (
    select topic_id from internal.corrected where correction_id = $id
    except
    select topic_id from temp.user_placed
)
update internal.corrections
set
    emptied_topic_ids = (select list(topic_id) from emptied),
    merges = (
        select list({'topic_id': topic_id, 'merged_into': merged_into})
        from internal.topics
        where merged_into in (select topic_id from emptied)
    )
where correction_id = $id
