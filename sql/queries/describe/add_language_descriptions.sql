-- Stores the descriptions of some topics in one language.
insert into internal.language_descriptions
select topic_id, language, nullif(title, ''), nullif(summary, ''), keywords
from found
