-- Each decision is stored once. The states that pages show follow from them: see src/life.

-- What was decided about an account's bot in one role. Without a row, nothing was.
-- Its owner has withdrawn every submission up to the one in `withdrawn_through`.
CREATE TABLE bots (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    role TEXT NOT NULL,
    is_disabled BIGINT NOT NULL,
    withdrawn_through BIGINT NOT NULL,
    PRIMARY KEY (account, role)
);

-- A bot stays disabled if its newest version is. Versions that are on the ladder stay on it.
INSERT INTO bots
SELECT account, role,
    CASE WHEN MAX(CASE WHEN status = 'disabled' THEN submission END) = MAX(submission)
        AND MIN(CASE WHEN status = 'active' THEN submission END) IS NULL THEN 1 ELSE 0 END,
    COALESCE(MAX(CASE WHEN status = 'withdrawn' THEN submission END), 0)
FROM entries JOIN submissions ON submissions.id = submission
GROUP BY account, role;

UPDATE bots SET withdrawn_through = (
    SELECT COALESCE(MIN(submission) - 1, bots.withdrawn_through)
    FROM entries JOIN submissions ON submissions.id = submission
    WHERE submissions.account = bots.account AND entries.role = bots.role
        AND status = 'active' AND submission <= bots.withdrawn_through
);

-- A version that is off the ladder for no reason that is left counts as replaced.
ALTER TABLE entries ADD COLUMN is_replaced BIGINT NOT NULL DEFAULT 0;
UPDATE entries SET is_replaced = 1 WHERE status = 'replaced' OR (status != 'active' AND NOT EXISTS (
    SELECT 1 FROM submissions JOIN bots ON bots.account = submissions.account
    WHERE submissions.id = entries.submission AND bots.role = entries.role
        AND (entries.submission <= withdrawn_through OR (entries.status = 'disabled' AND is_disabled = 1))
));
DROP INDEX entries_by_status;
DROP INDEX entries_by_name;
ALTER TABLE entries DROP COLUMN status;
CREATE INDEX entries_by_version ON entries (name, role, submission, id);
CREATE INDEX entries_by_replacement ON entries (is_replaced);

DROP INDEX submissions_by_state;
DROP INDEX submissions_by_account;
ALTER TABLE submissions RENAME COLUMN state TO stage;
ALTER TABLE submissions ADD COLUMN only_role TEXT;
ALTER TABLE submissions ADD COLUMN copy_of BIGINT;
ALTER TABLE submissions ADD COLUMN superseded_by BIGINT;
ALTER TABLE submissions ADD COLUMN failed_successors BIGINT NOT NULL DEFAULT 0;
UPDATE submissions SET stage = 'accepted' WHERE stage IN ('playing', 'ranked');
UPDATE submissions SET stage = 'accepted', failure = NULL
WHERE failure LIKE 'It was withdrawn or disabled before it was ranked.%';
CREATE INDEX submissions_by_stage ON submissions (stage);
CREATE INDEX submissions_by_account ON submissions (account, id);

-- A season is finished once it has standings.
ALTER TABLE seasons ADD COLUMN closed_after BIGINT;
ALTER TABLE seasons ADD COLUMN has_stopped_waiting BIGINT NOT NULL DEFAULT 0;
ALTER TABLE seasons ADD COLUMN has_begun BIGINT NOT NULL DEFAULT 0;
ALTER TABLE seasons ADD COLUMN is_cancelled BIGINT NOT NULL DEFAULT 0;
UPDATE seasons SET has_begun = 1 WHERE state != 'open';
ALTER TABLE seasons DROP COLUMN state;

ALTER TABLE finalists ADD COLUMN is_dropped BIGINT NOT NULL DEFAULT 0;
