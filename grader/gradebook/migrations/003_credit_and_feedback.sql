-- A result says which grader gave its credit, and which wording its feedback has.
CREATE TABLE new_results (
    work TEXT NOT NULL REFERENCES works ON DELETE CASCADE,
    assignment TEXT NOT NULL REFERENCES assignments,
    isolation TEXT NOT NULL,
    grading_version INTEGER NOT NULL,
    feedback TEXT NOT NULL,  -- A fingerprint.
    fingerprints BLOB,  -- Null after a fault.
    brief BLOB NOT NULL,
    result BLOB NOT NULL,
    PRIMARY KEY (work, assignment)
);
INSERT INTO new_results
SELECT work, assignment, isolation, 0, '', fingerprints, brief, result FROM results;
DROP TABLE results;
ALTER TABLE new_results RENAME TO results;

-- Kept from before a regrade until a run of `grade` has ended and listed whose score moved.
CREATE TABLE former_scores (
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (assignment, student)
);
