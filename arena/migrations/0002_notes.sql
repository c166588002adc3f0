-- What a stdio bot printed during the game, as JSON. Only the costliest games of a job keep it.
ALTER TABLE games ADD COLUMN notes TEXT;
