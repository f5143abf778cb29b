-- One row is a stored article of a source that is due to be checked for an edit.
with articles as (
    select * exclude (location)
    from internal.frontier
    where location = $location and state = 'done' and role in ('article', 'listed', 'mapped')
        and canonical is not null and digest is not null
    -- Of the URLs that gave one document, the latest.
    qualify row_number() over (partition by canonical order by visited desc, url) = 1
),
recent as (
    select *
    from articles
    qualify row_number() over (order by freshness desc, url) <= $newest
        or (not is_backlog and freshness > $now - 7 * 86400)
)
select recent.*
from recent
-- Not one that has been forgotten, or whose text retention has dropped.
semi join internal.documents on documents.url = recent.canonical and documents.text is not null
where $now - visited >= list_extract($waits::double[], checks + 1)
order by checks, freshness desc, recent.url
limit $most
