-- One row is an address of a forgotten page, which the crawler must neither fetch nor note again.
create table internal.forgotten_urls (
    location varchar not null,
    -- An address can hold the page's words, so only its MD5 is kept.
    url_hash varchar not null
);
