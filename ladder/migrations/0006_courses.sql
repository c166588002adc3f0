CREATE TABLE courses (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL
);

-- One row of a course's roster. `details` is JSON with the real name and the IDs, which only staff may read.
-- A student has the SHA-256 of a sign-up link until the link is used, and then an account.
CREATE TABLE students (
    id BIGINT PRIMARY KEY,
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    details TEXT NOT NULL,
    link TEXT UNIQUE,
    account BIGINT REFERENCES accounts ON DELETE SET NULL,
    UNIQUE (account, course)
);
CREATE INDEX students_by_course ON students (course);

CREATE TABLE assistants (
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (course, account)
);

-- A season that belongs to a course. `terms` is JSON, and `maze_file` has the lines of a `.mazes` file.
-- It is outdated while its stored standings are not those of its finalists.
CREATE TABLE assignments (
    season BIGINT PRIMARY KEY REFERENCES seasons ON DELETE CASCADE,
    course BIGINT NOT NULL REFERENCES courses,
    terms TEXT NOT NULL,
    maze_file TEXT,
    is_outdated BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE extensions (
    season BIGINT NOT NULL REFERENCES seasons ON DELETE CASCADE,
    student BIGINT NOT NULL REFERENCES students ON DELETE CASCADE,
    deadline BIGINT NOT NULL,
    given_by TEXT NOT NULL,
    given_at BIGINT NOT NULL,
    PRIMARY KEY (season, student)
);

-- What has a season is for that assignment alone, and is never on the open ladder.
ALTER TABLE submissions ADD COLUMN season BIGINT REFERENCES seasons ON DELETE CASCADE;
ALTER TABLE entries ADD COLUMN season BIGINT REFERENCES seasons ON DELETE CASCADE;
CREATE INDEX submissions_by_season ON submissions (season) WHERE season IS NOT NULL;
CREATE INDEX entries_by_season ON entries (season) WHERE season IS NOT NULL;
