-- The scheduler can make every task again, so backups leave these two tables out.
-- `task` is a `WorkOrder` as JSON. `attempts` includes the one that is running.
CREATE TABLE queue_tasks (
    task TEXT PRIMARY KEY,
    priority BIGINT NOT NULL,
    added_at BIGINT NOT NULL,
    progress TEXT NOT NULL DEFAULT 'waiting',
    attempts BIGINT NOT NULL DEFAULT 0,
    max_attempts BIGINT NOT NULL,
    worker TEXT,
    last_error TEXT
);

CREATE TABLE queue_workers (
    name TEXT PRIMARY KEY,
    last_seen BIGINT NOT NULL
);
