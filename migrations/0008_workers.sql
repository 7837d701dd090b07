-- Workers, and the jobs that run on them.

CREATE TABLE workers (
    name TEXT PRIMARY KEY NOT NULL,
    slots INTEGER NOT NULL,
    access_json TEXT NOT NULL
) STRICT;

-- A row is written before its job is sent, and deleted once nothing of the job is left on its worker.
CREATE TABLE jobs (
    id TEXT PRIMARY KEY NOT NULL,
    worker TEXT NOT NULL REFERENCES workers(name) ON DELETE CASCADE,
    step_id TEXT REFERENCES steps(id) ON DELETE SET NULL,
    -- Tells the job from the step's others, so that a step which starts again finds it.
    task_key TEXT NOT NULL,
    stage TEXT NOT NULL,
    -- The commits that it was sent to start from.
    bases_json TEXT NOT NULL,
    log_offset INTEGER NOT NULL DEFAULT 0,
    -- For a job with no step: the command that waits for it renews this time.
    wanted_until TEXT
) STRICT;
CREATE INDEX jobs_by_step ON jobs(step_id);

ALTER TABLE steps ADD COLUMN worker TEXT;
