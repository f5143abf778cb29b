-- One row is an index of a source that has been read, and may have gained links since.
select * exclude (location)
from internal.frontier
where location = $location and state = 'done' and role in ('feed', 'sitemap', 'index')
order by depth, visited, url
limit $most
