-- One row is an example of a wanted watch: a sample, a marked document, or the profile that it learned.
select position, case when is_right then 'samples' else 'wrong' end as role, terms, weights
from internal.watch_examples
join wanted using (watch_id)
union all
select position, 'learned', learned_terms, learned_weights
from internal.watches
join wanted using (watch_id)
where learned_terms is not null
order by all
