-- The version of intake that made the attempt's work. Another may read the same files differently.
ALTER TABLE attempts ADD COLUMN intake_version INTEGER NOT NULL DEFAULT 1;
