-- Times are RFC 3339 in UTC with a trailing Z, so they sort as text and JavaScript reads them right.
-- A column that ends in _json holds a type from the engine's model.

CREATE TABLE settings (
  key TEXT PRIMARY KEY NOT NULL,
  value_json TEXT NOT NULL
) STRICT;

CREATE TABLE projects (
  id TEXT PRIMARY KEY NOT NULL,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  path TEXT NOT NULL UNIQUE,
  cloned_from TEXT,
  base_branch TEXT NOT NULL,
  settings_json TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;

-- One row per Tuleap site. An empty username means that the secret is an access key.
CREATE TABLE tuleap_credentials (
  id TEXT PRIMARY KEY NOT NULL,
  tuleap_url TEXT NOT NULL UNIQUE,
  username TEXT NOT NULL,
  password_encrypted TEXT NOT NULL,
  ca_file TEXT,
  -- Set by a 401. Nothing is sent to the site until the credential changes: a directory may lock the account.
  rejected_at TEXT,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE watched_trackers (
  id TEXT PRIMARY KEY NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  site_url TEXT NOT NULL,
  tracker_id INTEGER NOT NULL,
  -- owner/name on GitHub, where tracker_id is the repository's id.
  repository TEXT,
  tracker_label TEXT NOT NULL,
  polling_interval INTEGER NOT NULL CHECK (polling_interval > 0),
  agent_config_json TEXT NOT NULL,
  filters_json TEXT NOT NULL,
  options_json TEXT NOT NULL,
  poll_state_json TEXT NOT NULL DEFAULT '{}',
  last_polled_at TEXT,
  last_error_json TEXT,
  created_at TEXT NOT NULL,
  UNIQUE (project_id, site_url, tracker_id)
) STRICT;

-- What the last poll knew of each artifact, so that the next one reads only what changed.
CREATE TABLE tracker_artifacts (
  tracker_id TEXT NOT NULL REFERENCES watched_trackers(id) ON DELETE CASCADE,
  artifact_id TEXT NOT NULL,
  last_modified TEXT NOT NULL,
  matched INTEGER NOT NULL CHECK (matched IN (0, 1)),
  PRIMARY KEY (tracker_id, artifact_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE processed_tickets (
  -- The order of arrival, and the ticket's row in ticket_search. VACUUM may renumber a rowid that has no name.
  arrival INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  tracker_id TEXT REFERENCES watched_trackers(id) ON DELETE SET NULL,
  -- Set on a subtask.
  parent_attempt_id TEXT REFERENCES attempts(id) ON DELETE CASCADE,
  source_key TEXT NOT NULL,
  source_json TEXT NOT NULL,
  artifact_id TEXT NOT NULL,
  artifact_title TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('Pending', 'Analyzing', 'Developing', 'Checking', 'Planning', 'Waiting',
    'Reviewing', 'NeedsInput', 'Done', 'Error', 'Cancelled')),
  outcome TEXT CHECK (outcome IN ('fix_ready', 'no_change', 'applied', 'merged', 'pull_request', 'discarded',
    'taken_elsewhere')),
  question TEXT,
  -- Kept equal to ticket_evidence by triggers, so that lists filter and sort on it from an index.
  evidence TEXT,
  summary TEXT,
  error_json TEXT,
  by_hand INTEGER NOT NULL CHECK (by_hand IN (0, 1)),
  queue_rank INTEGER NOT NULL,
  detected_at TEXT NOT NULL,
  processed_at TEXT,
  -- When to look next at its pull request.
  look_at TEXT,
  route_json TEXT,
  first_fix_at TEXT,
  discard_reason TEXT,
  tracking_json TEXT NOT NULL DEFAULT '{"stale":false,"in_base":false}',
  dealings_json TEXT NOT NULL DEFAULT '{}',
  -- When to read it next on its tracker, and write there what is owed.
  visit_at TEXT,
  -- The long columns come last, so that a list never has to read past them.
  analyst_report TEXT,
  developer_report TEXT,
  artifact_data TEXT NOT NULL,
  -- The ticket as it was analysed, once it has changed since.
  basis_json TEXT,
  UNIQUE (project_id, source_key)
) STRICT;
CREATE INDEX tickets_by_status ON processed_tickets(status, queue_rank);
CREATE INDEX tickets_by_parent ON processed_tickets(parent_attempt_id) WHERE parent_attempt_id IS NOT NULL;
CREATE INDEX tickets_to_look_at ON processed_tickets(look_at) WHERE look_at IS NOT NULL;
CREATE INDEX tickets_to_visit ON processed_tickets(visit_at) WHERE visit_at IS NOT NULL;
CREATE INDEX tickets_by_rank ON processed_tickets(queue_rank);
CREATE INDEX tickets_by_tracker ON processed_tickets(tracker_id);
CREATE INDEX tickets_by_project ON processed_tickets(project_id);
CREATE INDEX tickets_by_artifact ON processed_tickets(artifact_id);
CREATE INDEX typed_tickets ON processed_tickets(project_id) WHERE source_key GLOB 'typed#*' AND parent_attempt_id IS NULL;
CREATE INDEX tickets_by_date ON processed_tickets(project_id, detected_at);
-- Holds every column that a list filters or sorts on, so that choosing a page reads no ticket's row.
CREATE INDEX tickets_for_lists
ON processed_tickets(status, outcome, project_id, processed_at, evidence, tracker_id, detected_at, artifact_title);

-- The words by which a ticket is found.
CREATE VIEW ticket_words AS
SELECT t.arrival, t.artifact_id || ' ' || t.artifact_title AS title,
  printf('%s %s %s', t.artifact_data ->> 'description',
    (SELECT group_concat(value ->> 'value', ' ') FROM json_each(t.artifact_data, '$.fields')),
    (SELECT group_concat(value ->> 'body', ' ') FROM json_each(t.artifact_data, '$.comments'))) AS body,
  printf('%s %s %s', t.summary, t.analyst_report, t.developer_report) AS reports
FROM processed_tickets t;

-- It keeps no copy of the text, so a row is taken out by giving it the very words that were put in.
CREATE VIRTUAL TABLE ticket_search USING fts5(title, body, reports, content = '', tokenize = 'unicode61 remove_diacritics 2');

CREATE TRIGGER index_new_ticket AFTER INSERT ON processed_tickets
BEGIN
  INSERT INTO ticket_search (rowid, title, body, reports) SELECT * FROM ticket_words WHERE arrival = new.arrival;
END;

CREATE TRIGGER unindex_old_words
BEFORE UPDATE OF artifact_id, artifact_title, artifact_data, summary, analyst_report, developer_report ON processed_tickets
BEGIN
  INSERT INTO ticket_search (ticket_search, rowid, title, body, reports)
  SELECT 'delete', * FROM ticket_words WHERE arrival = old.arrival;
END;

CREATE TRIGGER index_new_words
AFTER UPDATE OF artifact_id, artifact_title, artifact_data, summary, analyst_report, developer_report ON processed_tickets
BEGIN
  INSERT INTO ticket_search (rowid, title, body, reports) SELECT * FROM ticket_words WHERE arrival = new.arrival;
END;

CREATE TRIGGER unindex_deleted_ticket BEFORE DELETE ON processed_tickets
BEGIN
  INSERT INTO ticket_search (ticket_search, rowid, title, body, reports)
  SELECT 'delete', * FROM ticket_words WHERE arrival = old.arrival;
END;

-- Later rounds, and applying the fix, overwrite processed_at.
CREATE TRIGGER note_first_fix AFTER UPDATE OF outcome ON processed_tickets
WHEN new.first_fix_at IS NULL AND new.outcome IN ('fix_ready', 'pull_request', 'merged')
BEGIN
  UPDATE processed_tickets SET first_fix_at = new.processed_at WHERE id = new.id;
END;

-- The row outlives its ticket and project, so that the folder can still be found and cleaned up.
CREATE TABLE worktrees (
  id TEXT PRIMARY KEY NOT NULL,
  project_id TEXT REFERENCES projects(id) ON DELETE SET NULL,
  ticket_id TEXT REFERENCES processed_tickets(id) ON DELETE SET NULL,
  path TEXT NOT NULL,
  git_dir TEXT,
  branch_name TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('Active', 'Merged', 'Deleted')),
  fork_commit TEXT NOT NULL,
  fix_commit TEXT,
  -- What must stay out of the fix: copied files, and what the project's commands generated.
  excluded_json TEXT NOT NULL DEFAULT '[]',
  kept_ref TEXT,
  created_at TEXT NOT NULL,
  merged_at TEXT,
  merged_into TEXT
) STRICT;
CREATE INDEX worktrees_by_ticket ON worktrees(ticket_id);
CREATE INDEX worktrees_by_branch ON worktrees(project_id, branch_name COLLATE NOCASE);
CREATE INDEX worktrees_by_path ON worktrees(path);
CREATE INDEX standing_worktrees ON worktrees(project_id) WHERE status != 'Deleted' OR git_dir IS NOT NULL;

-- Saved before a branch moves, so that a crash halfway can be told from a finished application.
CREATE TABLE applications (
  id TEXT PRIMARY KEY NOT NULL,
  worktree_id TEXT NOT NULL REFERENCES worktrees(id) ON DELETE CASCADE,
  branch TEXT NOT NULL,
  created_branch INTEGER NOT NULL CHECK (created_branch IN (0, 1)),
  fix_commit TEXT NOT NULL,
  old_commit TEXT NOT NULL,
  new_commit TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('applying', 'applied', 'undoing', 'undone')),
  undo_json TEXT,
  checks_json TEXT,
  applied_at TEXT NOT NULL,
  undone_at TEXT
) STRICT;
CREATE INDEX applications_by_worktree ON applications(worktree_id);
-- Partial, like running_steps: with no statistics, SQLite takes any index on a status to be selective.
CREATE INDEX unsettled_applications ON applications(state) WHERE state IN ('applying', 'undoing');

CREATE TABLE attempts (
  id TEXT PRIMARY KEY NOT NULL,
  ticket_id TEXT NOT NULL REFERENCES processed_tickets(id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  worktree_id TEXT REFERENCES worktrees(id) ON DELETE SET NULL,
  progress_json TEXT NOT NULL,
  evidence_json TEXT,
  created_at TEXT NOT NULL,
  UNIQUE (ticket_id, number)
) STRICT;
CREATE INDEX attempts_by_worktree ON attempts(worktree_id);

-- The level of each ticket's latest attempt. It counts only while it is about the worktree's current commit.
CREATE VIEW ticket_evidence AS
SELECT a.ticket_id, a.evidence_json ->> 'level' AS level
FROM attempts a JOIN worktrees w ON w.id = a.worktree_id AND w.fix_commit = a.evidence_json ->> 'commit'
WHERE a.number = (SELECT max(number) FROM attempts WHERE ticket_id = a.ticket_id);

CREATE TRIGGER evidence_of_new_attempt AFTER INSERT ON attempts
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM ticket_evidence WHERE ticket_id = new.ticket_id)
  WHERE id = new.ticket_id;
END;

CREATE TRIGGER evidence_of_changed_attempt AFTER UPDATE OF worktree_id, evidence_json ON attempts
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM ticket_evidence WHERE ticket_id = new.ticket_id)
  WHERE id = new.ticket_id;
END;

CREATE TRIGGER evidence_of_changed_fix AFTER UPDATE OF fix_commit ON worktrees
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM ticket_evidence WHERE ticket_id = processed_tickets.id)
  WHERE id IN (SELECT ticket_id FROM attempts WHERE worktree_id = new.id);
END;

CREATE TABLE steps (
  id TEXT PRIMARY KEY NOT NULL,
  ticket_id TEXT NOT NULL REFERENCES processed_tickets(id) ON DELETE CASCADE,
  attempt_id TEXT NOT NULL REFERENCES attempts(id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  agent TEXT,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cost_usd REAL,
  error_json TEXT,
  started_at TEXT NOT NULL,
  ended_at TEXT,
  -- Saved as soon as the agent ends, so that a crash before the step is concluded costs no second run.
  answer_json TEXT,
  prompt TEXT
) STRICT;
CREATE INDEX steps_by_ticket ON steps(ticket_id);
CREATE INDEX steps_by_attempt ON steps(attempt_id);
CREATE INDEX steps_by_start ON steps(started_at);
CREATE INDEX running_steps ON steps(status) WHERE status = 'running';

CREATE TABLE step_logs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  step_id TEXT NOT NULL REFERENCES steps(id) ON DELETE CASCADE,
  activities_json TEXT NOT NULL
) STRICT;
CREATE INDEX step_logs_by_step ON step_logs(step_id);

CREATE TABLE reviews (
  id TEXT PRIMARY KEY NOT NULL,
  attempt_id TEXT NOT NULL REFERENCES attempts(id) ON DELETE CASCADE,
  author TEXT NOT NULL,
  verdict TEXT NOT NULL,
  reviewed_commit TEXT,
  body TEXT NOT NULL,
  comments_json TEXT NOT NULL,
  handled INTEGER NOT NULL CHECK (handled IN (0, 1)),
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX reviews_by_attempt ON reviews(attempt_id);

-- How the project's checks did on a base commit, under one set of commands.
CREATE TABLE baselines (
  project_id TEXT NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  base_commit TEXT NOT NULL,
  commands_json TEXT NOT NULL,
  baseline_json TEXT NOT NULL,
  PRIMARY KEY (project_id, base_commit)
) STRICT;

CREATE TABLE notifications (
  id TEXT PRIMARY KEY NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects(id) ON DELETE CASCADE,
  ticket_id TEXT REFERENCES processed_tickets(id) ON DELETE CASCADE,
  type TEXT NOT NULL,
  title TEXT NOT NULL,
  message TEXT NOT NULL,
  read INTEGER NOT NULL DEFAULT 0 CHECK (read IN (0, 1)),
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX notifications_by_project ON notifications(project_id);
CREATE INDEX unread_notifications ON notifications(project_id) WHERE NOT read;
CREATE INDEX notifications_by_ticket ON notifications(ticket_id);

-- Every process follows this table, which is how a change made in a terminal reaches the window.
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  event_json TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;

-- One row per GitHub site and account. With no stored token, `gh auth token` is asked for it.
CREATE TABLE github_credentials (
  site_url TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('main', 'reviewer')),
  api_url TEXT NOT NULL,
  login TEXT NOT NULL,
  user_id INTEGER NOT NULL,
  token_encrypted TEXT,
  rejected_at TEXT,
  updated_at TEXT NOT NULL,
  PRIMARY KEY (site_url, role)
) STRICT;

-- GitHub's last answers. Asking again with the ETag costs no quota.
CREATE TABLE github_answers (
  user_id INTEGER NOT NULL,
  url TEXT NOT NULL,
  etag TEXT NOT NULL,
  next_url TEXT,
  saved_at TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (user_id, url)
) STRICT;
CREATE INDEX github_answers_by_age ON github_answers(saved_at);

-- Saved before a write is sent. A row with no result may or may not have reached GitHub.
CREATE TABLE github_writes (
  key TEXT PRIMARY KEY NOT NULL,
  marker TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  result_json TEXT
) STRICT;

CREATE TABLE telegram_outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  text TEXT NOT NULL,
  tries INTEGER NOT NULL DEFAULT 0,
  due_at TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;
