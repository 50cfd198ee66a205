-- Moodle keeps a grade for each attempt, and hides unreleased feedback even from markers.
ALTER TABLE pushes ADD COLUMN attempt INTEGER;
ALTER TABLE pushes ADD COLUMN stamp TEXT NOT NULL DEFAULT '';
