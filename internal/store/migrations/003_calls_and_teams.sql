-- A turn's calls, in the order in which they began. A turn from an older format
-- has them in its record instead.
CREATE TABLE calls (
    turn     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    record   TEXT NOT NULL,                     -- JSON
    PRIMARY KEY (turn, position)
);
CREATE TRIGGER calls_go_with_their_turn AFTER DELETE ON turns BEGIN
    DELETE FROM calls WHERE turn = old.id;
END;

-- A job's turn has no conversation.
ALTER TABLE turns ADD COLUMN job TEXT NOT NULL DEFAULT '';

-- What each ended turn used. It holds no text, and outlasts retention.
CREATE TABLE usage (
    started_at    INTEGER NOT NULL,
    turn          INTEGER NOT NULL,             -- negative for a job's step from format 2, which had no turn
    sender        TEXT NOT NULL,                -- empty for a job, and for someone who was erased
    job           TEXT NOT NULL,
    project       TEXT NOT NULL,
    agent         TEXT NOT NULL,
    status        TEXT NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd      REAL NOT NULL,                -- the agent's own figure; 0 if it gave none
    PRIMARY KEY (started_at, turn)
) WITHOUT ROWID;

INSERT INTO usage
SELECT started_at, id, coalesce(record ->> 'sender', ''), '', project, coalesce(record ->> 'agent', ''), status,
    coalesce(record ->> '$.usage.input_tokens', 0), coalesce(record ->> '$.usage.output_tokens', 0), cost_usd
FROM turns WHERE status NOT IN ('running', 'paused');

INSERT INTO usage
SELECT CAST(unixepoch(step.record ->> 'started_at', 'subsec') * 1000 AS INTEGER), -step.rowid, '', job, project,
    coalesce(step.record ->> 'source', ''), iif(step.record ->> 'verdict' = 'passed', 'answered', 'failed'),
    coalesce(step.record ->> '$.usage.input_tokens', 0), coalesce(step.record ->> '$.usage.output_tokens', 0),
    coalesce(step.record ->> '$.usage.cost_usd', 0)
FROM checkpoints AS step JOIN runs ON runs.id = step.run
WHERE step.record ->> 'kind' IN ('prompt', 'check') AND step.record ->> 'reused_from' IS NULL;

-- Conversations that wrote without being admitted, and wait for the owner.
CREATE TABLE requests (
    number       INTEGER PRIMARY KEY AUTOINCREMENT, -- the owner cites it, so it is never reused
    conversation TEXT NOT NULL UNIQUE,
    sender       TEXT NOT NULL,
    words        TEXT NOT NULL,
    asked_at     INTEGER NOT NULL,
    announced    INTEGER NOT NULL                   -- the owner got a message because of it
);

-- Faults that last, or that ended a short while ago.
CREATE TABLE alerts (
    key    TEXT PRIMARY KEY,
    record TEXT NOT NULL                        -- JSON
) WITHOUT ROWID;

-- When the owner last heard that a guest had reached a cap.
CREATE TABLE cap_reports (
    sender      TEXT NOT NULL,
    project     TEXT NOT NULL,
    reported_at INTEGER NOT NULL,
    PRIMARY KEY (sender, project)
) WITHOUT ROWID;

-- The numbered notes that /find last listed.
ALTER TABLE conversations ADD COLUMN note_list TEXT NOT NULL DEFAULT ''; -- JSON

-- The message of the newest /undo or /move of a turn that no /redo has reversed, or 0.
ALTER TABLE turns ADD COLUMN last_revert INTEGER NOT NULL DEFAULT 0;
CREATE INDEX turns_reverted ON turns (last_revert) WHERE last_revert != 0;

-- The clock's time when due_at was chosen, or 0 if due_at comes from the repeat line.
ALTER TABLE reminders ADD COLUMN chosen_at INTEGER NOT NULL DEFAULT 0;
UPDATE reminders SET chosen_at = 1; -- long ago, so that their times stand

-- The agent and the models that /agent and /model have chosen.
CREATE TABLE choices (
    conversation TEXT NOT NULL,
    project      TEXT NOT NULL,
    record       TEXT NOT NULL,                 -- JSON
    PRIMARY KEY (conversation, project)
) WITHOUT ROWID;

-- The numbered list of agents, models or sessions that each conversation was last given.
CREATE TABLE menus (
    conversation TEXT PRIMARY KEY,
    record       TEXT NOT NULL                  -- JSON
) WITHOUT ROWID;

-- A queued run that repeats a failed one waits until not_before. Meanwhile the
-- other runs of its job wait too, unless a person has asked for them.
ALTER TABLE runs ADD COLUMN not_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN asked INTEGER NOT NULL DEFAULT 0;
-- A job whose retries have been announced, and that has not passed since.
ALTER TABLE jobs ADD COLUMN retrying INTEGER NOT NULL DEFAULT 0;

-- The Idempotency-Key of the event that queued a run.
CREATE TABLE event_keys (
    run    INTEGER PRIMARY KEY,
    sender TEXT NOT NULL,
    event  TEXT NOT NULL,
    key    TEXT NOT NULL
);
CREATE INDEX event_keys_by_key ON event_keys (key);
CREATE TRIGGER event_keys_go_with_their_run AFTER DELETE ON runs BEGIN
    DELETE FROM event_keys WHERE run = old.id;
END;
