-- After a source's settings change, fetch its pages afresh: stored articles only if $articles_too.
-- What was read from their pages before is no guide now.
update internal.frontier
set state = 'waiting', failures = 0, etag = null, last_modified = null, digest = null,
    title = if(canonical is null, title, null)
where location = $location and role != 'item' and (canonical is null or $articles_too)
