-- One row is a found document, with all that an update compares.
select
    document_id,
    key,
    title_key,
    text_hash,
    title,
    keywords,
    epoch_us(published_at) as published_at,
    has_time,
    likes,
    dislikes,
    kept
from internal.documents
semi join found using (document_id)
order by document_id
