-- After a source's settings change, fetch its pages afresh: stored articles only if $articles_too.
update internal.frontier
set state = 'waiting', failures = 0, etag = null, last_modified = null
where location = $location and (canonical is null or $articles_too)
