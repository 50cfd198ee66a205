-- Blobs are msgpack. Large ones come last in a row, so that a scan never reads them.

CREATE TABLE course (root TEXT NOT NULL, roster BLOB NOT NULL);

CREATE TABLE assignments (
    name TEXT PRIMARY KEY,
    revision INTEGER NOT NULL DEFAULT 0,   -- Rises when anything but a TA's edit can move a grade.
    outline BLOB NOT NULL
);

CREATE TABLE works (
    id TEXT PRIMARY KEY,  -- A digest of the content.
    unreadable TEXT,
    flags BLOB NOT NULL,
    content BLOB NOT NULL
);

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    work TEXT NOT NULL REFERENCES works,
    sender BLOB NOT NULL,
    origin TEXT NOT NULL
);
CREATE INDEX attempts_by_student ON attempts (assignment, student);
CREATE INDEX attempts_by_work ON attempts (work);

CREATE TABLE results (
    work TEXT NOT NULL REFERENCES works ON DELETE CASCADE,
    assignment TEXT NOT NULL REFERENCES assignments,
    isolation TEXT NOT NULL,
    fingerprints BLOB,  -- Null after a fault.
    brief BLOB NOT NULL,
    result BLOB NOT NULL,
    PRIMARY KEY (work, assignment)
);

-- The log is the state: the last edit of each subject stands.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    topic TEXT NOT NULL,
    student TEXT NOT NULL,
    item TEXT NOT NULL,
    target TEXT NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    why TEXT NOT NULL,
    decision BLOB NOT NULL
);
CREATE INDEX edits_by_subject ON edits (assignment, student, topic, item, target);
CREATE INDEX edits_in_order ON edits (assignment, id);

CREATE TABLE reviewers (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    token_digest TEXT NOT NULL UNIQUE
);

CREATE TABLE pushes (
    destination TEXT NOT NULL,  -- The address of an assignment in an LMS.
    account TEXT NOT NULL,
    student TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    report TEXT NOT NULL,
    PRIMARY KEY (destination, account)
);
