-- One row is an address of a source that is still to be fetched: the newest of each role.
select * exclude (location)
from internal.frontier
where location = $location and state in ('waiting', 'failed')
qualify row_number() over (partition by role order by freshness desc, url) <= $most
order by freshness desc, url
