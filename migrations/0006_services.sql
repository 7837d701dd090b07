-- One row for each account on a site. With no stored secret, `gh auth token` is asked for it.
CREATE TABLE credentials (
  service TEXT NOT NULL,
  site_url TEXT NOT NULL,
  role TEXT NOT NULL DEFAULT 'main' CHECK (role IN ('main', 'reviewer')),
  -- The only address that the secret is sent to. The secret decrypts for no other.
  api_url TEXT NOT NULL,
  -- Sent with the secret, on the services that need it.
  username TEXT,
  -- The account, as the site names it.
  login TEXT NOT NULL DEFAULT '',
  user_id TEXT NOT NULL DEFAULT '',
  secret_encrypted TEXT,
  ca_file TEXT,
  -- Set by a 401. Nothing is sent to the site until the credential changes: a directory may lock the account.
  rejected_at TEXT,
  updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (service, site_url, role)
) STRICT;

INSERT INTO credentials (service, site_url, api_url, username, login, secret_encrypted, ca_file, rejected_at, updated_at)
SELECT 'tuleap', tuleap_url, tuleap_url, nullif(username, ''), username, password_encrypted, ca_file, rejected_at, updated_at
FROM tuleap_credentials;

INSERT INTO credentials (service, site_url, role, api_url, login, user_id, secret_encrypted, ca_file, rejected_at, updated_at)
SELECT 'github', site_url, role, api_url, login, user_id, token_encrypted, ca_file, rejected_at, updated_at
FROM github_credentials;

INSERT INTO credentials (service, site_url, api_url, secret_encrypted)
SELECT 'telegram', value_json ->> 'api_url', value_json ->> 'api_url', value_json ->> 'token_encrypted'
FROM settings WHERE key = 'telegram' AND value_json ->> 'token_encrypted' IS NOT NULL;
UPDATE settings SET value_json = json_remove(value_json, '$.token_encrypted') WHERE key = 'telegram';

DROP TABLE tuleap_credentials;
DROP TABLE github_credentials;

-- The name under which the specification knows the logins to Tuleap.
CREATE VIEW tuleap_credentials AS
SELECT site_url AS id, site_url AS tuleap_url, coalesce(username, '') AS username, secret_encrypted AS password_encrypted,
  ca_file, rejected_at, updated_at
FROM credentials WHERE service = 'tuleap';

-- The last answer from each address. Asking again with the ETag costs no quota.
CREATE TABLE cached_answers (
  user_id TEXT NOT NULL,
  url TEXT NOT NULL,
  etag TEXT NOT NULL,
  next_url TEXT,
  saved_at TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (user_id, url)
) STRICT;
CREATE INDEX cached_answers_by_age ON cached_answers(saved_at);
INSERT INTO cached_answers SELECT user_id, url, etag, next_url, saved_at, body FROM github_answers;
DROP TABLE github_answers;

ALTER TABLE github_writes RENAME TO remote_writes;

ALTER TABLE watched_trackers ADD COLUMN service TEXT NOT NULL DEFAULT 'tuleap';
-- The tracker's id on its site, which is not a number on every service.
ALTER TABLE watched_trackers ADD COLUMN tracker_key TEXT NOT NULL DEFAULT '';
ALTER TABLE watched_trackers ADD COLUMN url TEXT NOT NULL DEFAULT '';
UPDATE watched_trackers SET
  service = iif(repository IS NULL, 'tuleap', 'github'),
  tracker_key = tracker_id,
  url = site_url || coalesce('/' || repository, '/plugins/tracker/?tracker=' || tracker_id);

ALTER TABLE tracker_artifacts RENAME COLUMN last_modified TO version;

-- The forge that the project's remote led to when it was last looked at.
ALTER TABLE projects ADD COLUMN forge_json TEXT;

-- An Architect always made sub-issues for a GitHub issue.
UPDATE attempts SET delivery_json = json_set(delivery_json, '$.subtask_mode', 'sub_issues')
WHERE ticket_id IN (
  SELECT id FROM processed_tickets t
  WHERE source_json ->> 'kind' = 'github' AND (t.parent_attempt_id IS NOT NULL OR policy_json -> 'architect' IS NOT NULL)
);
