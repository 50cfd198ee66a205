-- A digest of the files as they were sent. The work that is made of them depends on the course.
ALTER TABLE attempts ADD COLUMN sent_files TEXT NOT NULL DEFAULT '';
