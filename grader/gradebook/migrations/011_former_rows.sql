-- Rows that have left the roster, so that `grader forget` still finds all of a student's ids.
CREATE TABLE former_rows (student TEXT PRIMARY KEY, row BLOB NOT NULL);
