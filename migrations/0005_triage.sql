-- What the lists sort and filter on. A rank is the place of the priority in the order of importance.
ALTER TABLE processed_tickets ADD COLUMN priority TEXT;
ALTER TABLE processed_tickets ADD COLUMN priority_rank INTEGER NOT NULL DEFAULT 3;
ALTER TABLE processed_tickets ADD COLUMN assignees_json TEXT NOT NULL DEFAULT '[]';
-- Added and deleted lines. Triggers keep it equal to the size in the chosen attempt's evidence.
ALTER TABLE processed_tickets ADD COLUMN diff_lines INTEGER;
-- Why the ticket is in the inbox. NULL if it isn't.
ALTER TABLE processed_tickets ADD COLUMN inbox TEXT;
ALTER TABLE processed_tickets ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE processed_tickets ADD COLUMN snoozed_until TEXT;
-- The fix commit that was last found to conflict with the base.
ALTER TABLE processed_tickets ADD COLUMN conflicting_fix TEXT;

-- Older "no change" verdicts stay out of the inbox, where there could be hundreds of them.
UPDATE processed_tickets SET
  priority = artifact_data ->> 'priority',
  priority_rank = priority_rank(artifact_data ->> 'priority'),
  sync_json = json_remove(sync_json, '$.compared'),
  assignees_json = coalesce(artifact_data -> 'assignees', '[]'),
  inbox = CASE
    WHEN status = 'NeedsInput' THEN 'question'
    WHEN status = 'Error' THEN 'error'
    WHEN outcome = 'fix_ready' THEN 'fix'
    WHEN outcome = 'no_change' AND parent_attempt_id IS NULL AND processed_at > date('now', '-7 days') THEN 'no_change'
  END;
UPDATE processed_tickets SET unread = 1
WHERE inbox IS NOT NULL AND id IN (SELECT ticket_id FROM notifications WHERE NOT read);

DROP INDEX tickets_for_lists;
-- Has every column that a list filters or sorts on, so that choosing a page reads no ticket's row.
CREATE INDEX tickets_for_lists ON processed_tickets(status, outcome, project_id, processed_at, evidence, tracker_id,
  detected_at, artifact_title, priority_rank, assignees_json, diff_lines, inbox, unread, snoozed_until);
CREATE INDEX tickets_in_inbox ON processed_tickets(inbox, status, outcome, project_id, processed_at, evidence, tracker_id,
  detected_at, artifact_title, priority_rank, assignees_json, diff_lines, unread, snoozed_until) WHERE inbox IS NOT NULL;

DROP TRIGGER evidence_of_chosen_attempt;
DROP TRIGGER evidence_of_changed_attempt;
DROP TRIGGER evidence_of_changed_fix;
DROP VIEW attempt_evidence;

-- What each attempt's evidence says. It counts only while it is about the worktree's current commit.
CREATE VIEW attempt_evidence AS
SELECT a.id AS attempt_id, a.evidence_json ->> 'level' AS level,
  (a.evidence_json ->> '$.size.additions') + (a.evidence_json ->> '$.size.deletions') AS lines
FROM attempts a JOIN worktrees w ON w.id = a.worktree_id AND w.fix_commit = a.evidence_json ->> 'commit';

CREATE TRIGGER evidence_of_chosen_attempt AFTER UPDATE OF chosen_attempt_id ON processed_tickets
BEGIN
  UPDATE processed_tickets
  SET (evidence, diff_lines) = (SELECT level, lines FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id = new.id;
END;

CREATE TRIGGER evidence_of_changed_attempt AFTER UPDATE OF worktree_id, evidence_json ON attempts
WHEN new.worktree_id IS NOT old.worktree_id OR new.evidence_json IS NOT old.evidence_json
BEGIN
  UPDATE processed_tickets
  SET (evidence, diff_lines) = (SELECT level, lines FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id = new.ticket_id;
END;

CREATE TRIGGER evidence_of_changed_fix AFTER UPDATE OF fix_commit ON worktrees
BEGIN
  UPDATE processed_tickets
  SET (evidence, diff_lines) = (SELECT level, lines FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id IN (SELECT ticket_id FROM attempts WHERE worktree_id = new.id);
END;

-- The tickets that match a tracker's filter and were not queued, as the last poll read them.
CREATE TABLE backlog (
  tracker_id TEXT NOT NULL REFERENCES watched_trackers(id) ON DELETE CASCADE,
  artifact_id TEXT NOT NULL,
  source_key TEXT NOT NULL,
  priority_rank INTEGER NOT NULL,
  content_json TEXT NOT NULL,
  -- Its number, title and description, without case or accents.
  words TEXT NOT NULL,
  PRIMARY KEY (tracker_id, artifact_id)
) STRICT;

-- The next poll reads those tickets again, and so fills the backlog.
UPDATE tracker_artifacts SET last_modified = '' WHERE matched AND NOT EXISTS (
  SELECT 1 FROM processed_tickets t INDEXED BY tickets_by_artifact
  WHERE t.artifact_id = tracker_artifacts.artifact_id AND t.tracker_id = tracker_artifacts.tracker_id);
UPDATE watched_trackers SET poll_state_json = json_remove(poll_state_json, '$.full_pass_at');

-- What became of a review's comment. Comments are numbered from 1, through all the reviews of their attempt.
CREATE TABLE comment_states (
  attempt_id TEXT NOT NULL REFERENCES attempts(id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  reply TEXT,
  resolved INTEGER NOT NULL DEFAULT 0 CHECK (resolved IN (0, 1)),
  PRIMARY KEY (attempt_id, number)
) STRICT;

-- What the user asked about a fix, and what an agent answered.
CREATE TABLE explanations (
  attempt_id TEXT NOT NULL REFERENCES attempts(id) ON DELETE CASCADE,
  question TEXT NOT NULL,
  answer TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;

CREATE INDEX explanations_by_attempt ON explanations(attempt_id);

-- Set on applications that moved their branch together.
ALTER TABLE applications ADD COLUMN batch_id TEXT;
CREATE INDEX applications_by_batch ON applications(batch_id) WHERE batch_id IS NOT NULL;
