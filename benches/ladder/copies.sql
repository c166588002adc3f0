-- Copies account 1, which has submission 1 with an entry in each role, until there are $ACCOUNTS accounts.
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < $ACCOUNTS) SELECT n FROM up;
INSERT INTO accounts SELECT n, 'bot' || n, 'bot' || n, password_hash, 0, 0, created_at FROM accounts, numbers;
INSERT INTO submissions (id, account, source, stage, created_at)
    SELECT n, n, source, stage, created_at FROM submissions, numbers;

CREATE TEMP TABLE copies AS SELECT id + 2 * (n - 1) AS copy, id AS original, n FROM entries, numbers WHERE submission = 1;
INSERT INTO entries SELECT copy, role, 'bot' || n, n, is_replaced, NULL FROM copies JOIN entries ON id = original;
INSERT INTO practice SELECT copy, '', '[]' FROM copies;

-- Their audits, and their results against the built-ins.
CREATE TEMP TABLE new_results AS
    SELECT board, IIF(icarus = original, copy, icarus) AS icarus, IIF(daedalus = original, copy, daedalus) AS daedalus, result
    FROM results JOIN copies ON original IN (icarus, daedalus);
-- If $PLAYED, each pairing of two accounts gets the result of some pairing of two built-ins.
CREATE TEMP TABLE samples (number INTEGER PRIMARY KEY, board, result);
INSERT INTO samples (board, result)
    SELECT board, result FROM results JOIN entries i ON i.id = icarus JOIN entries d ON d.id = daedalus
    WHERE icarus != daedalus AND i.submission IS NULL AND d.submission IS NULL;
INSERT INTO new_results
    SELECT board, i.id, d.id, result FROM entries i CROSS JOIN entries d CROSS JOIN samples
    WHERE $PLAYED AND i.role = 'icarus' AND d.role = 'daedalus' AND i.submission != d.submission
        AND number = 1 + (i.submission * 7 + d.submission) % (SELECT COUNT(*) FROM samples);
INSERT INTO results SELECT board, icarus, daedalus, 1000000 + rowid, result, NULL FROM new_results;

UPDATE counters SET value = 10000000;
