-- One row is a site, feed, sitemap or JSON list that has been crawled, with its health.
create or replace view sources as
with pages as (
    select distinct location, canonical as url
    from internal.frontier
    where canonical is not null
),
stored as (
    select pages.location, count(*) as document_count
    from pages
    join internal.documents using (url)
    group by pages.location
),
backlog as (
    select location, count(*) as waiting_count
    from internal.frontier
    where state = 'waiting'
    group by location
)
select
    name as source,
    location,
    state,
    detail,
    last_crawled_at,
    last_article_at,
    last_failed_at,
    coalesce(document_count, 0) as document_count,
    coalesce(waiting_count, 0) as waiting_count
from internal.sources
left join stored using (location)
left join backlog using (location);

comment on view sources is 'A site, feed, sitemap or JSON list that has been crawled, with its health.';
comment on column sources.source is 'Its name, as in documents.source.';
comment on column sources.location is 'Its address, as it was given.';
comment on column sources.state is 'ok; failing (it cannot be fetched); blocked (robots.txt or the server refuses); needs_javascript; empty (it has never given an article); stalled (it has stopped giving articles).';
comment on column sources.detail is 'The cause and what to try, in one line; null when the state is ok.';
comment on column sources.last_crawled_at is 'When a run last tried it.';
comment on column sources.last_article_at is 'When a run last found a new article there; null if none has.';
comment on column sources.last_failed_at is 'When a run last found it failing or blocked; kept after it recovers.';
comment on column sources.document_count is 'Stored documents that it led to.';
comment on column sources.waiting_count is 'Pages found and left for later runs.';
