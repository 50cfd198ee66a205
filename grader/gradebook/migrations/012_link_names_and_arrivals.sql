-- The assignment as the LMS's link names it, which a renaming here does not change.
ALTER TABLE lti_columns ADD COLUMN named_in_link TEXT NOT NULL DEFAULT '';
UPDATE lti_columns SET named_in_link = assignment;

-- When it was first seen in its place, in seconds since 1970. Unknown for earlier attempts.
ALTER TABLE attempts ADD COLUMN arrived REAL;
