-- A session ends with its account. Older ones get their account when the site starts.
ALTER TABLE sessions ADD COLUMN account BIGINT REFERENCES accounts ON DELETE CASCADE;
CREATE INDEX sessions_by_account ON sessions (account);

-- By these an owner tells tokens apart. Older tokens have neither.
ALTER TABLE tokens ADD COLUMN ending TEXT;
ALTER TABLE tokens ADD COLUMN created_at BIGINT;
CREATE INDEX tokens_by_account ON tokens (account);

-- What the organiser can do about a submission that failed. Its owner does not see this.
CREATE TABLE organiser_notes (
    submission BIGINT PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    note TEXT NOT NULL
);

-- For pruning.
CREATE INDEX submissions_by_source ON submissions (source);
CREATE INDEX IF NOT EXISTS finalists_by_entry ON finalists (entry);
