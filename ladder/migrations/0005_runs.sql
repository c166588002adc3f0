-- A practice run waits for a worker until it has a report. Its code is kept only that long.
-- `costs` has the cost of each game, for the comparison with the next run.
CREATE TABLE runs (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    role TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    has_begun BIGINT NOT NULL DEFAULT 0,
    archive BYTEA,
    report TEXT,
    costs TEXT
);
CREATE INDEX runs_by_account ON runs (account, id);
CREATE INDEX waiting_runs ON runs (id) WHERE report IS NULL;

-- The languages that each worker process found when it started, as JSON.
CREATE TABLE worker_languages (
    process TEXT PRIMARY KEY,
    versions TEXT NOT NULL,
    started_at BIGINT NOT NULL
);

-- Practice now covers every house maze. The built-ins play theirs again, to be shown beside any bot.
DELETE FROM practice WHERE entry IN (SELECT id FROM entries WHERE submission IS NULL);
