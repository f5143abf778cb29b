-- One row is a web source, as its latest crawl left it.
create table internal.sources (
    location varchar not null,
    name varchar not null,
    state varchar not null,
    detail varchar,
    last_crawled_at timestamptz,
    last_article_at timestamptz,
    last_failed_at timestamptz,
    -- The longest that it has gone between new articles, which says what silence is normal for it.
    longest_gap_days double not null,
    -- Where its address led, after redirects.
    home varchar,
    -- Changes with the settings that decide what is collected.
    settings_digest varchar
);

-- One row is an address that a source has led to. collect/web/entries.py explains the columns.
create table internal.frontier (
    location varchar not null,
    url varchar not null,
    role varchar not null,
    state varchar not null,
    shape varchar not null,
    parent_shape varchar,
    depth integer not null,
    page_number integer not null,
    is_leaf boolean not null,
    is_backlog boolean not null,
    may_leave boolean not null,
    may_be_private boolean not null,
    freshness double not null,
    title varchar,
    published varchar,
    canonical varchar,
    etag varchar,
    last_modified varchar,
    digest varchar,
    listing blob,
    visited double,
    failures integer not null,
    idle_visits integer not null
);

-- One row is a host that asked not to be contacted before a time, in Unix seconds.
create table internal.host_pauses (
    host varchar not null,
    ready double not null
);
