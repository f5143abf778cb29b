-- One row is one of the next documents that have no signature for their present words.
with waiting as (
    select revision from internal.documents where revision > $after order by revision limit $limit
)
select document_id, revision, concat(title, text) as words, regexp_matches(words, '\p{Han}') as is_chinese
from internal.documents
semi join waiting using (revision)
