-- What Orchai has learnt by running a project's checks: whether they work, and which tests are flaky.
CREATE TABLE project_checks (
  project_id TEXT PRIMARY KEY NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  history_json TEXT NOT NULL
) STRICT;

-- A PEM file of certificates to trust besides the system's.
ALTER TABLE github_credentials ADD COLUMN ca_file TEXT;
