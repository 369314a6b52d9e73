-- Times are Unix milliseconds, 0 for never. Columns marked JSON hold a Go type
-- of package store; fields may be added to those, but never renamed.

-- Small facts: the owner, and things that are said only once.
CREATE TABLE facts (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE accounts (
    name      TEXT PRIMARY KEY,
    user_id   TEXT NOT NULL UNIQUE,
    bot_id    TEXT NOT NULL,
    token     TEXT NOT NULL,
    base_url  TEXT NOT NULL,
    cursor    TEXT NOT NULL,
    linked_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE conversations (
    id           TEXT PRIMARY KEY,
    -- For sending.
    channel      TEXT NOT NULL DEFAULT '',
    is_group     INTEGER NOT NULL DEFAULT 0,
    reply_token  TEXT NOT NULL DEFAULT '',
    heard        INTEGER NOT NULL DEFAULT 0, -- messages received
    spent        INTEGER NOT NULL DEFAULT 0, -- sends since the last of them
    held         INTEGER NOT NULL DEFAULT 0, -- refused since the last of them
    sent_at      INTEGER NOT NULL DEFAULT 0,
    -- For routing.
    pinned       TEXT NOT NULL DEFAULT '',
    last_project TEXT NOT NULL DEFAULT '',
    last_at      INTEGER NOT NULL DEFAULT 0, -- when its last message was sent
    answered_at  INTEGER NOT NULL DEFAULT 0,
    loose        TEXT NOT NULL DEFAULT '',   -- JSON: messages that ran without a caption
    refused_at   INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE sessions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation TEXT NOT NULL,
    project      TEXT NOT NULL,
    dir          TEXT NOT NULL,
    first_turn   INTEGER NOT NULL,           -- no turn of it has a lower id
    last_at      INTEGER NOT NULL DEFAULT 0,
    answered     INTEGER NOT NULL DEFAULT 0, -- its last answered turn
    agents       TEXT NOT NULL DEFAULT ''    -- JSON
);
CREATE INDEX sessions_by_project ON sessions (conversation, project);

CREATE TABLE messages (
    id           INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL,
    external_id  TEXT NOT NULL,
    channel      TEXT NOT NULL,
    received_at  INTEGER NOT NULL,
    body         TEXT NOT NULL,              -- JSON
    state        TEXT NOT NULL,
    restarts     INTEGER NOT NULL DEFAULT 0, -- starts of wegate that found it unrouted
    plan         TEXT NOT NULL DEFAULT '',   -- JSON
    files        TEXT NOT NULL DEFAULT '',   -- JSON
    turn         INTEGER NOT NULL DEFAULT 0,
    UNIQUE (conversation, external_id)
);
CREATE INDEX messages_open ON messages (conversation) WHERE state != 'done';

CREATE TABLE turns (
    id            INTEGER PRIMARY KEY,
    conversation  TEXT NOT NULL,
    session       INTEGER NOT NULL,
    project       TEXT NOT NULL,
    status        TEXT NOT NULL,
    started_at    INTEGER NOT NULL,
    tool_count    INTEGER NOT NULL DEFAULT 0,
    cost_usd      REAL NOT NULL DEFAULT 0,
    undoable      INTEGER NOT NULL DEFAULT 0, -- it has a receipt
    record        TEXT NOT NULL               -- JSON
);
CREATE INDEX turns_by_conversation ON turns (conversation);

-- The outbox, and afterwards the record of what was sent.
CREATE TABLE sends (
    id           INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL,
    post         TEXT NOT NULL,              -- shared by the pieces of one answer or notice
    state        TEXT NOT NULL,
    detail       TEXT NOT NULL DEFAULT '',
    refused      INTEGER NOT NULL DEFAULT 0, -- 1 + the conversation's heard, when first refused
    held         INTEGER NOT NULL DEFAULT 0, -- it has had to wait for the user to write
    external_id  TEXT NOT NULL DEFAULT '',
    created_at   INTEGER NOT NULL,
    body         TEXT NOT NULL               -- JSON
);
CREATE INDEX sends_waiting ON sends (conversation) WHERE state = 'waiting';
CREATE INDEX sends_by_post ON sends (post);
CREATE INDEX sends_by_external_id ON sends (external_id) WHERE external_id != '';

CREATE TABLE unpaid (
    agent       TEXT PRIMARY KEY,
    provider    TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    since       INTEGER NOT NULL,
    reminded_at INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
