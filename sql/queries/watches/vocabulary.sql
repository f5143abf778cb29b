-- One row is one of the commonest terms of Chinese, or of English, if more than a stray document is in it.
select term, word, kind, document_count
from internal.terms
where document_count > 0
    and regexp_matches(term, case $language when 'zh' then '\p{Han}' else '^[a-z]+$' end)
    and (select $stray_share * count_if(language = $language) > count(*) from internal.tokens)
order by document_count desc, term
limit $limit
