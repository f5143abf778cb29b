-- Replace what some watches have learned. `learned` has a row for each term of each.
update internal.watches
set learned_terms = profiles.terms, learned_weights = profiles.weights
from (
    select watch_id, list(term order by term) as terms, list(weight order by term) as weights
    from learned
    join internal.terms using (term_id)
    group by watch_id
) as profiles
where watches.watch_id = profiles.watch_id
