// A long history, in seconds: one ticket is really solved, and its rows are copied.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { orchai, sampleRepository } from "../../demo/stage.mjs";
import { instantAgent } from "./stage.mjs";

/** SQL that copies the rows of `table` that match `where`, once for each `n`, with `changes` made to the copies. */
function copies(table, where, changes) {
  return `CREATE TEMP TABLE copy AS SELECT t.*, n FROM numbers CROSS JOIN ${table} t WHERE ${where};
    UPDATE copy SET ${changes};
    ALTER TABLE copy DROP COLUMN n;
    INSERT INTO ${table} SELECT * FROM copy;
    DROP TABLE copy;`;
}

/**
 * Adds the project "billing" to the data folder of `env`, with `count` finished tickets, one an hour, each with its
 * attempt, steps, logs, worktree and notifications. The latest `waiting` wait for review; the others have an application.
 */
export async function stageHistory(folder, env, count, { waiting = 50 } = {}) {
  const repository = join(folder, "billing");
  sampleRepository(repository);
  await orchai(env, ["project", "add", repository, "--agent", instantAgent(folder), "--check", ""]);
  const body = "The total of the invoice is one cent short when the tax has to be rounded. ".repeat(25);
  const ticket = await orchai(env, ["solve", "--title", "The total is off by a cent", "--body", body]);
  assert.equal(ticket.outcome, "fix_ready");

  const ids = (...columns) => columns.map((column) => `${column} = printf('%08x', n) || substr(${column}, 9)`).join();
  const times = (...columns) =>
    columns.map((column) => `${column} = strftime('%Y-%m-%dT%H:%M:%fZ', ${column}, (n - ${count}) || ' hours')`).join();
  const waits = `n > ${count - waiting}`;
  const own = `ticket_id = '${ticket.id}'`;
  const sql = [
    `PRAGMA synchronous = OFF; BEGIN; CREATE TEMP TABLE numbers AS SELECT value n FROM generate_series(1, ${count - 1});`,
    copies(
      "processed_tickets",
      `id = '${ticket.id}'`,
      `arrival = NULL, ${ids("id", "chosen_attempt_id")}, ${times("detected_at", "processed_at", "first_fix_at")}, queue_rank = n + 1,
       artifact_id = 'T' || (n + 1), source_key = 'typed#T' || (n + 1), outcome = iif(${waits}, outcome, 'applied'),
       inbox = iif(${waits}, inbox, NULL), unread = ${waits}, priority_rank = n % 5,
      artifact_title = artifact_title || ' on invoice ' || n`,
    ),
    copies(
      "worktrees",
      own,
      `${ids("id", "ticket_id")}, path = path || '-' || n, branch_name = 'orchai/T' || (n + 1), git_dir = NULL,
       status = iif(${waits}, status, 'Deleted')`,
    ),
    `INSERT INTO applications
       (id, worktree_id, branch, created_branch, fix_commit, old_commit, new_commit, state, applied_at)
     SELECT id, id, 'main', 0, fix_commit, fix_commit, fix_commit, 'applied', created_at
     FROM worktrees WHERE status = 'Deleted';`,
    copies(
      "attempts",
      own,
      `${ids("id", "ticket_id", "worktree_id")}, ${times("ended_at")}, queue_rank = n + 1,
       state_json = iif(${waits}, state_json, '{"done":"applied"}')`,
    ),
    copies("step_logs", `step_id IN (SELECT id FROM steps WHERE ${own})`, `id = NULL, ${ids("step_id")}`),
    copies("steps", own, `${ids("id", "ticket_id", "attempt_id")}, ${times("started_at", "ended_at")}`),
    copies("notifications", own, `${ids("id", "ticket_id")}, ${times("created_at")}, read = NOT ${waits}`),
    "COMMIT; PRAGMA foreign_key_check;",
  ];
  const database = join(env.ORCHAI_HOME, "orchai.db");
  assert.equal(execFileSync("sqlite3", ["-bail", database], { input: sql.join("\n"), encoding: "utf8" }), "");
  return { repository, projectId: ticket.project_id };
}
