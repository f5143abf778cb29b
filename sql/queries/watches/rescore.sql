-- Give matches their new scores, and withdraw those that were judged again and not found.
update internal.watch_matches as matches
set score = changed.score
from (
    select watch_id, document_id, coalesce(found.score, 0) as score
    from internal.watch_matches
    semi join watched using (watch_id)
    left join found using (watch_id, document_id)
    where not is_marked
        and watch_matches.score != coalesce(found.score, 0)
        and (found.score is not null or $is_all_judged or document_id in (select document_id from judged))
) as changed
where matches.watch_id = changed.watch_id and matches.document_id = changed.document_id
