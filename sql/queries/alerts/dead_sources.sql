-- One row is a source that a second crawl found still in trouble, and whose outage no alert has told of.
select source_key
from internal.outages
join internal.sources on source_key = md5(location)
where last_crawled_at > began_at
    and not exists (
        from internal.alerts where alerts.source_key = outages.source_key and raised_at >= began_at
    )
order by name
