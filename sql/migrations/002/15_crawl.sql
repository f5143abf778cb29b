-- collect/web/records.py explains these columns.
alter table internal.frontier add column guid varchar;
alter table internal.frontier add column feed_text varchar;
alter table internal.frontier add column is_as_listed boolean default true;
alter table internal.frontier add column text_length integer default 0;
alter table internal.frontier add column checks integer default 0;

update internal.frontier
set text_length = length(documents.text)
from internal.documents
where documents.url = frontier.canonical and documents.text is not null;

-- Format 1 gave up on an article that answered once with a wall or an error message, and kept no feed's text.
update internal.frontier
set state = 'failed', failures = 1, etag = null, last_modified = null
where state = 'rejected' and failures = 0 and role in ('listed', 'article') and canonical is null;
update internal.frontier set etag = null, last_modified = null where role in ('source', 'feed');

-- One row is a crawled page that waits to become a document. The crawl runs without the writer's lock,
-- so what another writer publishes meanwhile must not include pages that have no topic yet.
create table internal.fetched_pages (
    location varchar not null,
    -- Its row in the frontier.
    requested_url varchar not null,
    url varchar not null,
    is_backlog boolean not null,
    -- The Document, as JSON.
    page varchar not null
);
