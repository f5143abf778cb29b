-- One row is a shape of a source's addresses, with what its pages have given.
with visited as (
    select shape, parent_shape, canonical is not null as is_article
    from internal.frontier
    where location = $location and visited is not null
)
select
    shape,
    count(*) as tried,
    bool_or(is_article) as is_article,
    shape in (select parent_shape from visited where is_article) as is_parent
from visited
group by shape
