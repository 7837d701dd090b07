-- A cache of what the statistics read of each ticket that has no subtask. Working that out takes several lookups in large
-- rows. A trigger deletes a ticket's row whenever something that it depends on changes.
CREATE TABLE ticket_figures (
    arrival INTEGER PRIMARY KEY REFERENCES processed_tickets(arrival) ON DELETE CASCADE,
    project_id TEXT NOT NULL,
    outcome_or_status TEXT NOT NULL,
    discard_reason TEXT,
    detected_at TEXT NOT NULL,
    cost_usd REAL,
    unknown_runs INTEGER NOT NULL,
    evidence TEXT,
    applied INTEGER NOT NULL,
    agent TEXT,
    secs REAL
) STRICT;

CREATE TRIGGER figures_of_changed_ticket AFTER UPDATE OF status, outcome, discard_reason, detected_at, first_fix_at, chosen_attempt_id, parent_attempt_id
ON processed_tickets
BEGIN DELETE FROM ticket_figures WHERE arrival = new.arrival OR
  arrival = (SELECT arrival FROM processed_tickets WHERE id = (SELECT ticket_id FROM attempts WHERE id = new.parent_attempt_id)); END;
CREATE TRIGGER figures_of_new_step AFTER INSERT ON steps
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = new.ticket_id); END;
CREATE TRIGGER figures_of_changed_step AFTER UPDATE ON steps
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = new.ticket_id); END;
CREATE TRIGGER figures_of_changed_attempt AFTER UPDATE OF worktree_id, evidence_json ON attempts
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = new.ticket_id); END;
CREATE TRIGGER figures_of_changed_fix AFTER UPDATE OF fix_commit ON worktrees
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = new.ticket_id); END;
CREATE TRIGGER figures_of_new_application AFTER INSERT ON applications
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = (SELECT ticket_id FROM worktrees WHERE id = new.worktree_id)); END;
CREATE TRIGGER figures_of_changed_application AFTER UPDATE OF state ON applications
BEGIN DELETE FROM ticket_figures WHERE arrival = (SELECT arrival FROM processed_tickets WHERE id = (SELECT ticket_id FROM worktrees WHERE id = new.worktree_id)); END;
