-- What the portal keeps about LMSs that reach it by LTI. Times are seconds since 1970.

CREATE TABLE lti_invitations (
    token_digest TEXT PRIMARY KEY,  -- Of the key in a registration link.
    ends REAL NOT NULL
);

CREATE TABLE lti_platforms (
    issuer TEXT NOT NULL,
    client_id TEXT NOT NULL,
    platform BLOB NOT NULL,
    PRIMARY KEY (issuer, client_id)
);

-- Each course from which a teacher has launched. Only a connected one lets anybody in.
CREATE TABLE lti_courses (
    code TEXT PRIMARY KEY,
    is_connected INTEGER NOT NULL DEFAULT 0,
    course BLOB NOT NULL
);

CREATE TABLE lti_members (
    course TEXT NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    user TEXT NOT NULL,  -- The LMS's id.
    student TEXT NOT NULL,  -- Empty for staff.
    name TEXT,
    PRIMARY KEY (course, user)
);

CREATE TABLE lti_columns (
    url TEXT PRIMARY KEY,  -- Of the line item.
    course TEXT NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    assignment TEXT NOT NULL REFERENCES assignments
);

-- It outlives its column and its course, so that our grades are known again if they come back.
CREATE TABLE lti_deliveries (
    url TEXT NOT NULL,
    user TEXT NOT NULL,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    delivery BLOB NOT NULL,
    PRIMARY KEY (url, user)
);
