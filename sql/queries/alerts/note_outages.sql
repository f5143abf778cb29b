-- Bring the outages in line with the sources' health.
delete from internal.outages
where source_key not in (select md5(location) from internal.sources where state != 'ok');

insert into internal.outages
select md5(location), last_crawled_at
from internal.sources
anti join internal.outages on source_key = md5(location)
where state != 'ok' and last_article_at is not null;
