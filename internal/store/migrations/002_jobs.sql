-- A run is stored when its trigger fires, so the queued runs are the triggers
-- that have not been acted on.
CREATE TABLE runs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT, -- reports cite it, so it is never reused
    job      TEXT NOT NULL,
    project  TEXT NOT NULL,
    status   TEXT NOT NULL,
    ended_at INTEGER NOT NULL DEFAULT 0,
    file     TEXT NOT NULL DEFAULT '',          -- an inbox file that is still to be put away
    record   TEXT NOT NULL                      -- JSON
);
CREATE INDEX runs_by_job ON runs (job);
CREATE INDEX runs_open ON runs (project) WHERE ended_at = 0;
CREATE INDEX runs_by_file ON runs (file) WHERE file != '';

CREATE TABLE checkpoints (
    run      INTEGER NOT NULL,
    position INTEGER NOT NULL,
    record   TEXT NOT NULL,                     -- JSON
    PRIMARY KEY (run, position)
);

-- What became of a run's news, for each target.
CREATE TABLE notices (
    id      INTEGER PRIMARY KEY,
    run     INTEGER NOT NULL,
    target  TEXT NOT NULL,
    pending INTEGER NOT NULL,                   -- a notifier or a fallback is still to be seen to
    record  TEXT NOT NULL                       -- JSON
);
CREATE INDEX notices_by_run ON notices (run);
CREATE INDEX notices_pending ON notices (target) WHERE pending;

-- What is remembered of a job between its runs.
CREATE TABLE jobs (
    name        TEXT PRIMARY KEY,
    schedule    TEXT NOT NULL DEFAULT '',
    served_to   INTEGER NOT NULL DEFAULT 0,     -- no time of that schedule up to this one is owed
    notified_at INTEGER NOT NULL DEFAULT 0,     -- its last notice of success
    unreported  INTEGER NOT NULL DEFAULT 0      -- successes since then
) WITHOUT ROWID;

CREATE TABLE reminders (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    text         TEXT NOT NULL,
    due_at       INTEGER NOT NULL,
    repeat       TEXT NOT NULL DEFAULT ''       -- a cron line
);
