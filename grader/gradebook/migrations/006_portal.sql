-- What the portal keeps. Times are seconds since 1970, unless they are text.
-- `grader forget` erases each row whose `student` is the one to forget, in any table.

-- The last terms that could be read from the course, so that a broken course still takes work.
CREATE TABLE offers (
    assignment TEXT PRIMARY KEY REFERENCES assignments,
    offer BLOB NOT NULL
);

CREATE TABLE uploads (
    receipt TEXT PRIMARY KEY,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    received_at TEXT NOT NULL,  -- Also the time of the attempt that was made of it.
    size INTEGER NOT NULL,
    files BLOB NOT NULL  -- Each name and each byte, as sent.
);
CREATE INDEX uploads_by_student ON uploads (assignment, student, size);
CREATE INDEX uploads_by_time ON uploads (assignment, received_at);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    work TEXT NOT NULL,
    stage TEXT NOT NULL,
    turn REAL NOT NULL,  -- When it joined the line, or when its student was last served.
    not_before REAL NOT NULL DEFAULT 0,
    leased_until REAL NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    UNIQUE (assignment, work, student)
);
CREATE INDEX jobs_by_student ON jobs (student);

-- Only digests of tokens are kept, here and in `sessions`.
CREATE TABLE links (
    token_digest TEXT PRIMARY KEY,
    student TEXT NOT NULL,
    salt TEXT NOT NULL  -- With the key in links.key, it gives the token again.
);
CREATE INDEX links_by_student ON links (student);

CREATE TABLE sessions (
    token_digest TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    role TEXT NOT NULL,
    student TEXT NOT NULL,  -- Empty for staff.
    name TEXT NOT NULL,
    link TEXT,  -- The digest of the personal link that began it. It ends when that link does.
    ends REAL NOT NULL
);
CREATE INDEX sessions_by_holder ON sessions (student, name, purpose, ends);

ALTER TABLE reviewers ADD COLUMN is_instructor INTEGER NOT NULL DEFAULT 0;

CREATE TABLE regrade_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    item TEXT NOT NULL,
    reason TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    score_then REAL NOT NULL,
    answer TEXT,
    answered_by TEXT,
    answered_at TEXT
);
CREATE INDEX regrade_requests_by_student ON regrade_requests (assignment, student);

CREATE TABLE leaderboard_names (
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
