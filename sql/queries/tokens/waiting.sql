-- One row is the revision of a document to tokenise.
select revision
from internal.documents
where revision > $after and revision not in (select revision from internal.tokens where revision > $after)
order by revision
limit $limit
