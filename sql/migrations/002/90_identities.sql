-- One row is a version of a document, as a file or a site gave it. store/identity.py compares these.
-- It holds hashes and times, so it can outlive a dropped or forgotten text.
create table internal.identities (
    -- The document's id. document_id repeats it, and is null if the document must stay forgotten.
    owner_id bigint not null,
    document_id bigint,
    -- row, saved (a page from a file) or crawled.
    kind varchar not null,
    -- Of a row's id or a page's address. Null for an id that only numbers the rows.
    id_hash ubigint,
    -- real; code, if it is real and has letters; doubtful, if it may be a row number or rounded to 15 digits;
    -- or shared, by different rows of its file.
    id_kind varchar,
    -- Of the text, or of the title if there is no text.
    words_hash ubigint,
    title_hash ubigint,
    sender_hash ubigint,
    nickname_hash ubigint,
    source_hash ubigint,
    url_hash ubigint,
    kept_hash ubigint,
    -- Minutes since 1970: of the instant, and of the time as it was written, without its zone.
    utc_minute bigint,
    local_minute bigint,
    -- minute, day or relative; null if undated.
    time_kind varchar,
    -- When its file was saved, in Unix seconds.
    saved_at double not null
);

-- Unlike hash(), md5 is the same in every version of DuckDB.
create macro internal.digest(words) as md5_number_lower(nullif(words, ''));

-- Where the path holds the row's id, the query is only a token that each export renews.
create macro internal.url_digest(url, id) as internal.digest(
    regexp_replace(
        case when length(id) >= 6 and contains(split_part(url, '?', 1), id) then split_part(url, '?', 1) else url end,
        '^https?://(www\.)?',
        ''
    )
);

create macro internal.id_kind(id, is_shared, row_count) as case
    when id is null then null
    when is_shared then 'shared'
    when try_cast(id as ubigint) <= row_count or regexp_full_match(id, '\d{15}0+') then 'doubtful'
    when regexp_matches(id, '[A-Za-z]') then 'code'
    else 'real'
end;

alter table internal.documents drop column key;
alter table internal.documents drop column title_key;

-- Format 1 kept ids that a spreadsheet had rounded, and the link around a source's name.
update internal.documents set external_id = null where regexp_full_match(external_id, '\d(\.\d+)?[eE]\+\d+');
update internal.documents set source = regexp_replace(source, '<[^>]*>', '', 'g') where source like '<a %</a>';

insert into internal.identities by name
with stored as (
    select
        *,
        case
            when url is null or external_id is not null then 'row'
            when origin is not distinct from source then 'crawled'
            when regexp_matches(lower(origin), '\.[sx]?html?(\.gz)?$') then 'saved'
            else 'row'
        end as kind
    from internal.documents
)
select
    document_id as owner_id,
    document_id,
    kind,
    internal.digest(case kind when 'row' then external_id else url end) as id_hash,
    internal.id_kind(
        external_id,
        count(*) over (partition by run_id, origin, external_id) > 1,
        count(*) over (partition by run_id, origin)
    ) as id_kind,
    coalesce(text_hash, internal.digest(title)) as words_hash,
    internal.digest(title) as title_hash,
    sender_hash,
    -- A source that is the host of the address was not stated by the row.
    case when not coalesce(contains(url, source), false) then internal.digest(source) end as source_hash,
    internal.url_digest(url, external_id) as url_hash,
    internal.digest(nullif(kept::varchar, '{}')) as kept_hash,
    epoch_ms(published_at) // 60000 as utc_minute,
    epoch_ms(published_at::timestamp) // 60000 as local_minute,
    case when has_time then 'minute' when published_at is not null then 'day' end as time_kind,
    0 as saved_at
from stored
order by document_id;
