-- An assignment whose teams no longer follow the roster, which changed after its work came.
CREATE TABLE kept_rosters (
    assignment TEXT PRIMARY KEY REFERENCES assignments,
    is_confirmed INTEGER NOT NULL  -- Staff have said that its teams stay.
);

-- Each student who has a team in such an assignment. All others work alone there.
CREATE TABLE kept_teams (
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    member BLOB NOT NULL,  -- The team's names, and their row of the roster, which may have gone.
    PRIMARY KEY (assignment, student)
);
