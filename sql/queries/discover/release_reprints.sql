-- A reprint is placed again when its original's words have changed, or its original is gone.
update internal.memberships
set revision = 0
where duplicate_of is not null
    and duplicate_of not in (
        select document_id from internal.documents semi join internal.memberships using (document_id, revision)
    )
    and document_id not in (select document_id from internal.documents where text is null)
