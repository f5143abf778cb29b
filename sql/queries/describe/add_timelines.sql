-- Stores the days of some timelines, except those that were kept when retention dropped their text.
insert into internal.timelines by name
from found
anti join internal.timelines using (topic_id, day)
