-- One row: how many documents are not in Chinese, and have under a tenth of their characters in it.
with others as materialized (
    select concat(title, text) as words
    from internal.documents
    where document_id in (select document_id from internal.tokens where language != 'zh')
)
select count(*) from others where 10 * len(regexp_extract_all(words, $han)) < length(words)
