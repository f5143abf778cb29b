-- One row is a term that no document outside temp.forgotten has in its tokens.
-- Its count cannot tell, as that includes the tokens that retention has dropped.
create or replace temp table lost_terms as
with occurrences as (
    select unnest(term_ids) as term_id, document_id in (from temp.forgotten) as is_forgotten
    from internal.tokens
),
uses as (
    select term_id, bool_and(is_forgotten) as is_only_forgotten from occurrences group by term_id
)
select
    term_id,
    term,
    word,
    -- False where only a dropped text had it. A count of 0 is left by a document's earlier version.
    coalesce(is_only_forgotten, document_count = 0) as is_trace
from internal.terms
left join uses using (term_id)
where term != '' and coalesce(is_only_forgotten, true)
