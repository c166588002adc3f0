-- A mark is a built-in Daedalus whose games count for no Icarus.
ALTER TABLE finalists ADD COLUMN is_mark BIGINT NOT NULL DEFAULT 0;

-- The mean against the built-ins alone, once the entry has met them all.
ALTER TABLE ranks ADD COLUMN house_mean DOUBLE PRECISION;
