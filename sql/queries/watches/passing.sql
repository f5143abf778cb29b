-- One row is a wanted document that a watch's required and excluded words allow.
-- An unchanged match is not read again: retention may have dropped its text.
with allowed as (
    select document_id from internal.watch_matches where watch_id = $watch_id and score > 0
),
candidates as (
    select document_id, concat_ws(chr(0), title, text) as words,
        revision <= $tracked and document_id in (from allowed) as was_allowed
    from internal.documents
    where document_id in (select document_id from wanted)
)
select document_id from candidates where was_allowed or ({tests})
