-- A document's thread before a correction; null where the correction is older than threads.
alter table internal.corrected add column thread_id bigint;
