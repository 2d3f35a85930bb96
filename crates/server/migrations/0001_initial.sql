-- Ids are hyphenated UUIDs. Times are milliseconds since 1970, UTC.

-- One row. Only a transaction that holds the writers' lock changes it.
CREATE TABLE firm (
    only_row       INTEGER PRIMARY KEY CHECK (only_row = 1),
    id             TEXT    NOT NULL,
    name           TEXT    NOT NULL,
    is_demo        BOOLEAN NOT NULL,
    -- Of the secret in the latest set-up link, which is good only while there is no admin.
    setup_hash     TEXT,
    version        BIGINT  NOT NULL,
    people_version BIGINT  NOT NULL,
    -- Signs cursors, so that one which shows a restore cannot be made up.
    cursor_key     TEXT    NOT NULL,
    -- The SQLite file that was last served. A copy is another file.
    file_mark      TEXT,
    -- When the last restore was noticed, and which one an admin last dismissed.
    restored_ms    BIGINT  NOT NULL DEFAULT 0,
    checked_ms     BIGINT  NOT NULL DEFAULT 0,
    -- Removals up to this may have gone from the feeds, and commits before it from their table.
    trimmed_version BIGINT NOT NULL DEFAULT 0
);

-- The last version of each commit. A cursor is recognised by its version and token.
CREATE TABLE commits (
    version   BIGINT PRIMARY KEY,
    token     BIGINT NOT NULL,
    device_id TEXT,
    -- Whom to tell, separated by spaces. NULL is everyone.
    audiences TEXT
);

-- Where the history stood on each day that a server ran, in days since 1970.
CREATE TABLE days (
    day     BIGINT PRIMARY KEY,
    version BIGINT NOT NULL
);

CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    email         TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    role          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    is_disabled   BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE sessions (
    token_hash TEXT    PRIMARY KEY,
    user_id    TEXT    NOT NULL REFERENCES users (id),
    started_ms BIGINT  NOT NULL DEFAULT 0,
    expires_ms BIGINT  NOT NULL,
    -- By a new password or a restore. The row stays, so that a lost phone can still be revoked.
    is_ended   BOOLEAN NOT NULL DEFAULT FALSE,
    -- A revoked row admits nobody. It stays until it expires, so that its device can be told.
    is_revoked BOOLEAN NOT NULL DEFAULT FALSE
);

-- Accepting or withdrawing one deletes it.
CREATE TABLE invitations (
    email      TEXT   PRIMARY KEY,
    name       TEXT   NOT NULL,
    role       TEXT   NOT NULL,
    token_hash TEXT   NOT NULL,
    inviter_id TEXT   NOT NULL REFERENCES users (id),
    expires_ms BIGINT NOT NULL
);

-- For the API. Revoking one deletes it.
CREATE TABLE tokens (
    token_hash   TEXT    PRIMARY KEY,
    token_id     TEXT    NOT NULL,
    token_name   TEXT    NOT NULL UNIQUE,
    user_id      TEXT    NOT NULL REFERENCES users (id),
    is_read_only BOOLEAN NOT NULL,
    created_ms   BIGINT  NOT NULL
);

CREATE TABLE devices (
    id           TEXT   PRIMARY KEY,
    user_id      TEXT   NOT NULL REFERENCES users (id),
    claimed_ms   BIGINT NOT NULL,
    -- When the row was last written for a request of the device's.
    contact_ms   BIGINT NOT NULL,
    -- The device has stored every change up to this. NULL until a first sync or a refill is over.
    held_version BIGINT,
    -- The rest is the device's own report, and NULL until it makes one.
    queue_depth  BIGINT,
    -- When the oldest waiting entry was queued, by the server's clock. NULL if none is waiting.
    oldest_ms    BIGINT,
    repairs      BIGINT,
    app_version  TEXT,
    reported_ms  BIGINT
);

CREATE INDEX devices_by_user ON devices (user_id);

-- Each device that a session has synced as. A browser whose data is cleared keeps its cookie.
CREATE TABLE session_devices (
    token_hash TEXT NOT NULL REFERENCES sessions (token_hash) ON DELETE CASCADE,
    device_id  TEXT NOT NULL REFERENCES devices (id),
    PRIMARY KEY (token_hash, device_id)
);

CREATE TABLE jobs (
    id         TEXT   PRIMARY KEY,
    created_ms BIGINT NOT NULL,
    listed_ms  BIGINT NOT NULL,
    -- Not a foreign key: a job may arrive before its site does.
    site_id    TEXT,
    -- When a settled job leaves the feeds. NULL if it is not settled, or has already left.
    retire_ms  BIGINT,
    -- Every time by which an export could pick the job lies between these.
    first_ms   BIGINT NOT NULL,
    last_ms    BIGINT NOT NULL,
    has_extras BOOLEAN NOT NULL,
    -- What a search looks in, in lower case. NULL if the job is deleted or was never created.
    words      TEXT,
    document   TEXT   NOT NULL
);

CREATE INDEX jobs_by_creation ON jobs (created_ms, id);
CREATE INDEX jobs_by_retirement ON jobs (retire_ms) WHERE retire_ms IS NOT NULL;
CREATE INDEX jobs_by_site ON jobs (site_id, listed_ms, id) WHERE site_id IS NOT NULL;

-- No id is both here and in jobs.
CREATE TABLE records (
    id         TEXT    PRIMARY KEY,
    is_service BOOLEAN NOT NULL DEFAULT FALSE,
    document   TEXT    NOT NULL
);

CREATE INDEX services ON records (id) WHERE is_service;

-- A row that is not present shows that the audience once held the unit, or created it.
CREATE TABLE feed (
    -- An engineer's id, 'office', or one of the two that are everyone's: 'shared' and 'catalogue'.
    audience     TEXT    NOT NULL,
    unit_id      TEXT    NOT NULL,
    version      BIGINT  NOT NULL,
    present      BOOLEAN NOT NULL,
    -- Every change since this is the engineer's own work.
    news_version BIGINT  NOT NULL DEFAULT 0,
    -- A job's own, so that today's are found without reading the rest. NULL for a record.
    listed_ms    BIGINT,
    PRIMARY KEY (unit_id, audience)
);

CREATE INDEX feed_by_version ON feed (audience, version, present, news_version, listed_ms);

-- Both the receipts and the audit trail. A withdrawal has no action and no done_ms.
CREATE TABLE audit (
    intent_id      TEXT   PRIMARY KEY,
    commit_order   BIGINT NOT NULL,
    device_id      TEXT   NOT NULL,
    -- Not unique for a device: a phone restored from a backup reuses its counters.
    counter        BIGINT NOT NULL,
    user_id        TEXT   NOT NULL,
    unit_id        TEXT   NOT NULL,
    kind           TEXT   NOT NULL,
    done_ms        BIGINT,
    synced_ms      BIGINT NOT NULL,
    -- NULL if the intent was applied.
    rejection      TEXT,
    action_version INTEGER,
    action         TEXT,
    -- The rejected intent that this one has dealt with.
    resolves       TEXT
);

CREATE INDEX audit_by_unit ON audit (unit_id, commit_order);
CREATE INDEX audit_rejections ON audit (commit_order) WHERE rejection IS NOT NULL;
CREATE INDEX audit_resolutions ON audit (resolves, unit_id) WHERE resolves IS NOT NULL;
-- The server raises a recurring service's jobs with the service as their device.
CREATE INDEX audit_by_service ON audit (device_id, counter)
    WHERE user_id = '00000000-0000-0000-0000-000000000000'
    AND device_id <> '00000000-0000-0000-0000-000000000000';

-- What retention leaves of a row of audit: enough to answer a repeat. No id is in both.
CREATE TABLE tombstones (
    intent_id TEXT PRIMARY KEY,
    user_id   TEXT NOT NULL,
    unit_id   TEXT NOT NULL,
    done_ms   BIGINT,
    rejection TEXT
);
