-- An attempt owns its state, reports and delivery. Its ticket names the chosen one, and keeps a copy of that one's
-- status, summary and reports for lists and for search.

DROP TRIGGER evidence_of_new_attempt;
DROP TRIGGER evidence_of_changed_attempt;
DROP TRIGGER evidence_of_changed_fix;
DROP VIEW ticket_evidence;

-- No foreign key: a ticket is inserted before its first attempt, and an attempt is deleted only with its ticket.
ALTER TABLE processed_tickets ADD COLUMN chosen_attempt_id TEXT NOT NULL DEFAULT '';
ALTER TABLE processed_tickets RENAME COLUMN look_at TO poll_pull_request_at;
ALTER TABLE processed_tickets RENAME COLUMN visit_at TO sync_at;
ALTER TABLE processed_tickets RENAME COLUMN dealings_json TO sync_json;

-- The defaults serve only to add the columns. Every row gets its values below.
ALTER TABLE attempts ADD COLUMN purpose_json TEXT NOT NULL DEFAULT '{"kind":"candidate"}';
ALTER TABLE attempts ADD COLUMN replaced_by TEXT;
ALTER TABLE attempts ADD COLUMN state_json TEXT NOT NULL DEFAULT '"cancelled"';
-- The state's status and the ticket's rank, so that the queue is read from one index.
ALTER TABLE attempts ADD COLUMN status TEXT NOT NULL DEFAULT 'Cancelled';
ALTER TABLE attempts ADD COLUMN queue_rank INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN ended_at TEXT;
ALTER TABLE attempts ADD COLUMN policy_json TEXT NOT NULL DEFAULT '{"fix":"analyze"}';
ALTER TABLE attempts ADD COLUMN delivery_json TEXT NOT NULL DEFAULT '{}';
ALTER TABLE attempts ADD COLUMN summary TEXT;
ALTER TABLE attempts ADD COLUMN analyst_report TEXT;
ALTER TABLE attempts ADD COLUMN developer_report TEXT;
ALTER TABLE attempts RENAME COLUMN progress_json TO facts_json;

UPDATE processed_tickets
SET chosen_attempt_id = (SELECT id FROM attempts WHERE ticket_id = processed_tickets.id ORDER BY number DESC);

-- The flags become a stage.
WITH stages AS (
  SELECT id, facts_json -> 'architecture' AS architect, CASE
    WHEN facts_json ->> '$.resolution.resolved' = 0
      THEN iif(facts_json ->> '$.resolution.staged', 'resolve_conflict', 'prepare_conflict')
    WHEN facts_json ->> 'architecture' IS NULL AND NOT facts_json ->> 'analyzed' THEN 'analyze'
    WHEN facts_json ->> 'edited_by_hand' THEN 'edited_by_hand'
    WHEN facts_json ->> 'blocked' THEN 'blocked'
    WHEN facts_json ->> 'developed' THEN 'developed'
    WHEN facts_json ->> 'architecture' IS NOT NULL OR facts_json ->> 'overruled' THEN 'develop'
    ELSE CASE facts_json ->> 'verdict' WHEN 'fix' THEN 'develop' WHEN 'no_change' THEN 'no_change'
      WHEN 'need_info' THEN 'needs_info' WHEN 'too_big' THEN 'too_big' ELSE 'no_verdict' END
  END AS stage FROM attempts
)
UPDATE attempts SET policy_json = iif(
  architect ->> 'stage' IS NULL,
  json_object('fix', stage),
  json_object('architect', json_set(architect, '$.fix', stage))
) FROM stages WHERE stages.id = attempts.id;

-- A conflict with the fix of another worktree marks a port.
UPDATE attempts
SET purpose_json = json_object('kind', 'port', 'of_attempt', source.id, 'branch', attempts.facts_json ->> '$.resolution.branch')
FROM attempts source
WHERE source.worktree_id = attempts.facts_json ->> '$.resolution.of_worktree' AND source.id != attempts.id;

-- A candidate was replaced by the next candidate, and a port by the next port to the same branch.
UPDATE attempts SET replaced_by = (
  SELECT later.id FROM attempts later
  WHERE later.ticket_id = attempts.ticket_id AND later.number > attempts.number
    AND later.purpose_json ->> 'branch' IS attempts.purpose_json ->> 'branch'
  ORDER BY later.number
);

-- The chosen attempt takes what its ticket held.
UPDATE attempts SET
  status = t.status,
  state_json = CASE t.status
    WHEN 'Pending' THEN '"queued"'
    WHEN 'Waiting' THEN '"waiting"'
    WHEN 'NeedsInput' THEN json_object('needs_input', t.question)
    WHEN 'Done' THEN json_object('done', t.outcome)
    WHEN 'Error' THEN json_object('failed', json(t.error_json))
    WHEN 'Cancelled' THEN iif(t.sync_json ->> 'halted', json_object('dropped', t.sync_json ->> 'halted_at'), '"cancelled"')
    ELSE json_object('running', coalesce((SELECT kind FROM steps WHERE attempt_id = attempts.id ORDER BY rowid DESC), 'analyze'))
  END,
  queue_rank = t.queue_rank,
  ended_at = t.processed_at,
  summary = t.summary,
  analyst_report = t.analyst_report,
  developer_report = t.developer_report,
  delivery_json = iif(t.route_json IS NULL, '{}', json_object(
    'branch', t.route_json -> 'branch',
    'wants_pull_request', t.route_json -> 'wants_pull_request',
    'depends_on', t.route_json -> 'depends_on',
    'awaits_start', t.route_json -> 'held',
    'has_label', t.route_json -> 'labelled',
    'landing', iif(t.route_json ->> 'landed', iif(t.route_json ->> 'landing', 'merged', 'complete'),
      iif(t.route_json ->> 'landing', 'has_turn', 'not_yet')),
    'heads', t.route_json -> 'heads',
    'pull_request', json_remove(json_set(t.route_json -> 'pull', '$.last_poll', t.route_json -> '$.pull.standing'), '$.standing')
  ))
FROM processed_tickets t WHERE t.chosen_attempt_id = attempts.id;

-- How the other attempts ended was not stored. One that has a fix is done, and any other counts as cancelled.
WITH others AS (
  SELECT a.id, t.queue_rank, t.route_json, w.fix_commit,
    EXISTS (SELECT 1 FROM applications WHERE worktree_id = w.id AND state = 'applied') AS is_applied
  FROM attempts a JOIN processed_tickets t ON t.id = a.ticket_id LEFT JOIN worktrees w ON w.id = a.worktree_id
  WHERE a.id != t.chosen_attempt_id
)
UPDATE attempts SET
  status = iif(fix_commit IS NULL, 'Cancelled', 'Done'),
  state_json = iif(fix_commit IS NULL, '"cancelled"', json_object('done', iif(is_applied, 'applied', 'fix_ready'))),
  queue_rank = others.queue_rank,
  ended_at = coalesce((SELECT max(ended_at) FROM steps WHERE attempt_id = attempts.id), created_at),
  analyst_report = facts_json ->> '$.reports.analyst_report',
  developer_report = facts_json ->> '$.reports.developer_report',
  delivery_json = json_object('branch', route_json ->> 'branch')
FROM others WHERE others.id = attempts.id;

UPDATE attempts SET facts_json = json_remove(
  json_set(facts_json,
    '$.was_shown_to_user', facts_json -> 'vetted',
    '$.is_set_up', facts_json -> 'set_up',
    '$.synced_commits', facts_json -> 'synced',
    '$.spent_at_renewal_usd', facts_json -> 'cost_allowed_usd',
    '$.conflict', json_remove(facts_json -> 'resolution', '$.staged', '$.resolved'),
    '$.interrupted_runs', (
      SELECT count(*) FROM steps s WHERE attempt_id = attempts.id AND agent IS NOT NULL AND status = 'interrupted'
      AND NOT EXISTS (SELECT 1 FROM steps WHERE attempt_id = attempts.id AND rowid > s.rowid AND agent IS NOT NULL
        AND status IN ('succeeded', 'failed', 'cancelled')))),
  '$.vetted', '$.set_up', '$.synced', '$.cost_allowed_usd', '$.resolution', '$.analyzed', '$.developed',
  '$.edited_by_hand', '$.blocked', '$.architecture', '$.reports');

UPDATE processed_tickets SET sync_json = json_remove(
  json_set(sync_json,
    '$.ignores_filter', json(coalesce(sync_json -> 'exempt', 'false')),
    '$.claim_expires_at', sync_json -> 'good_until',
    '$.reported_outcome', sync_json -> 'told',
    '$.pending_comment',
      json_remove(json_set(sync_json -> 'sending', '$.outcome', sync_json -> '$.sending.telling'), '$.telling')),
  '$.exempt', '$.good_until', '$.told', '$.sending', '$.halted', '$.halted_at');

ALTER TABLE processed_tickets DROP COLUMN route_json;

CREATE INDEX attempts_by_status ON attempts(status, queue_rank);

CREATE TRIGGER rank_of_attempts AFTER UPDATE OF queue_rank ON processed_tickets
BEGIN
  UPDATE attempts SET queue_rank = new.queue_rank WHERE ticket_id = new.id;
END;

-- The level of each attempt's evidence. It counts only while it is about the worktree's current commit.
CREATE VIEW attempt_evidence AS
SELECT a.id AS attempt_id, a.evidence_json ->> 'level' AS level
FROM attempts a JOIN worktrees w ON w.id = a.worktree_id AND w.fix_commit = a.evidence_json ->> 'commit';

CREATE TRIGGER evidence_of_chosen_attempt AFTER UPDATE OF chosen_attempt_id ON processed_tickets
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id = new.id;
END;

CREATE TRIGGER evidence_of_changed_attempt AFTER UPDATE OF worktree_id, evidence_json ON attempts
WHEN new.worktree_id IS NOT old.worktree_id OR new.evidence_json IS NOT old.evidence_json
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id = new.ticket_id;
END;

CREATE TRIGGER evidence_of_changed_fix AFTER UPDATE OF fix_commit ON worktrees
BEGIN
  UPDATE processed_tickets SET evidence = (SELECT level FROM attempt_evidence WHERE attempt_id = chosen_attempt_id)
  WHERE id IN (SELECT ticket_id FROM attempts WHERE worktree_id = new.id);
END;
