-- Sweeps, bisects and trials.

-- SQLite can't alter a CHECK. Its manual allows editing the schema's text when, as here, every row stays valid.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, '''taken_elsewhere'')', '''taken_elsewhere'', ''investigated'')')
WHERE name = 'processed_tickets';
PRAGMA writable_schema = RESET;

-- The attempts of one sweep or one trial, which share a budget.
CREATE TABLE series (
    id TEXT PRIMARY KEY NOT NULL,
    project_id TEXT NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
    budget_usd REAL,
    -- Set for a trial.
    isolation_json TEXT,
    created_at TEXT NOT NULL
) STRICT;

ALTER TABLE attempts ADD COLUMN series_id TEXT;
CREATE INDEX attempts_by_series ON attempts(series_id) WHERE series_id IS NOT NULL;

-- What its last sweep found.
ALTER TABLE processed_tickets ADD COLUMN reproduction TEXT;
-- Its chosen attempt is a sweep. No fix has been asked for, so it is still in the backlog.
ALTER TABLE processed_tickets ADD COLUMN is_only_swept INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tickets_with_kept_test ON processed_tickets(project_id) WHERE reproduction IN ('reproduces', 'same_failure');

-- Each run of a trial works in a hidden project of its own, so that it touches nothing of the real one.
ALTER TABLE projects ADD COLUMN stands_in_for TEXT REFERENCES projects(id) ON DELETE CASCADE;
ALTER TABLE projects ADD COLUMN hidden_paths_json TEXT;
