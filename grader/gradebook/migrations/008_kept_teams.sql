-- The team that a student had in an assignment, where the roster changed after its work came.
CREATE TABLE kept_teams (
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    team TEXT NOT NULL,  -- Empty for one who was alone.
    is_confirmed INTEGER NOT NULL DEFAULT 0,  -- Staff have said that it stays.
    enrolled BLOB NOT NULL,  -- Their row of the roster, which may have gone since.
    PRIMARY KEY (assignment, student)
);
