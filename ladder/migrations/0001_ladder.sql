-- The same statements run on SQLite and PostgreSQL. A time is in seconds since 1970, and a flag is 0 or 1.

-- The settings that the site passes on to its workers.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- The last id given out for each table, and the revision, which grows with every change.
CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    lowercase_name TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    is_organiser BIGINT NOT NULL,
    is_disabled BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

-- Sessions, tokens and links are stored as the SHA-256 of their secret.
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    data TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE
);

-- A link resets its account's password. One without an account makes the organiser's account.
CREATE TABLE links (
    hash TEXT PRIMARY KEY,
    account BIGINT REFERENCES accounts ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

-- A zip or tar.gz file, by its SHA-256.
CREATE TABLE sources (
    hash TEXT PRIMARY KEY,
    archive BYTEA NOT NULL
);

CREATE TABLE submissions (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    repo TEXT,
    git_ref TEXT,
    git_commit TEXT,
    source TEXT REFERENCES sources,
    state TEXT NOT NULL,
    failure TEXT,
    created_at BIGINT NOT NULL,
    log TEXT NOT NULL DEFAULT ''
);
CREATE INDEX submissions_by_account ON submissions (account);
CREATE INDEX submissions_by_state ON submissions (state);

-- One version of one bot. A built-in has no submission.
CREATE TABLE entries (
    id BIGINT PRIMARY KEY,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    submission BIGINT REFERENCES submissions ON DELETE CASCADE,
    status TEXT NOT NULL
);
CREATE INDEX entries_by_name ON entries (name, role);
CREATE INDEX entries_by_submission ON entries (submission);
CREATE INDEX entries_by_status ON entries (status);

-- The rules and the secret seed under which results are comparable: of the open ladder, or of one final.
CREATE TABLE boards (
    id BIGINT PRIMARY KEY,
    is_final BIGINT NOT NULL,
    rules TEXT NOT NULL,
    seed BIGINT NOT NULL
);

-- An audit has its Daedalus in both columns. Only the organiser may read the log.
CREATE TABLE results (
    board BIGINT NOT NULL REFERENCES boards ON DELETE CASCADE,
    icarus BIGINT NOT NULL REFERENCES entries ON DELETE CASCADE,
    daedalus BIGINT NOT NULL REFERENCES entries ON DELETE CASCADE,
    revision BIGINT NOT NULL UNIQUE,
    result TEXT NOT NULL,
    log TEXT,
    PRIMARY KEY (icarus, daedalus, board)
);
CREATE INDEX results_by_daedalus ON results (daedalus);

CREATE TABLE practice (
    entry BIGINT PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    log TEXT NOT NULL,
    games TEXT NOT NULL
);

CREATE TABLE ranks (
    entry BIGINT NOT NULL REFERENCES entries ON DELETE CASCADE,
    recorded_at BIGINT NOT NULL,
    rank BIGINT NOT NULL,
    mean DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (entry, recorded_at)
);

CREATE TABLE seasons (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    board BIGINT NOT NULL REFERENCES boards,
    salt TEXT NOT NULL,
    deadline BIGINT NOT NULL,
    state TEXT NOT NULL,
    standings TEXT
);

CREATE TABLE finalists (
    season BIGINT NOT NULL REFERENCES seasons ON DELETE CASCADE,
    entry BIGINT NOT NULL REFERENCES entries ON DELETE CASCADE,
    position BIGINT NOT NULL,
    PRIMARY KEY (season, entry)
);
