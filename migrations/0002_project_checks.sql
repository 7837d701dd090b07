-- What Orchai has learnt by running a project's checks: whether they work, and which tests are flaky.
CREATE TABLE project_checks (
  project_id TEXT PRIMARY KEY NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  history_json TEXT NOT NULL
) STRICT;
