-- The secret seed, and a digest of the tournament file as it was last run.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- A pairing or an audit. `spec` is JSON that holds all that a worker needs.
CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    fingerprint TEXT NOT NULL UNIQUE,
    spec TEXT NOT NULL,
    -- Its order in the current tournament. Null if it was played under other settings.
    place BIGINT,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'running', 'finished')),
    result TEXT,
    icarus_log TEXT,
    daedalus_log TEXT
);

CREATE INDEX jobs_to_claim ON jobs (state, place);

CREATE TABLE games (
    job BIGINT NOT NULL REFERENCES jobs (id),
    number BIGINT NOT NULL,
    cost DOUBLE PRECISION NOT NULL,
    solved BOOLEAN NOT NULL,
    -- The fault of Daedalus that made the game void.
    void TEXT,
    -- The rest is null for a game that never began.
    outcome TEXT,
    max_steps BIGINT,
    moves TEXT,
    -- A `.mazes` line if the arena dealt the game. Otherwise `seen` has a hexadecimal digit for each survey.
    maze TEXT,
    seen TEXT,
    PRIMARY KEY (job, number)
);
