-- The same statements run on SQLite and PostgreSQL. Times are in seconds since 1970, unless named otherwise.
-- A released migration is never edited.

-- +goose Up
CREATE TABLE workspaces (
    id       TEXT PRIMARY KEY,
    repo_id  TEXT NOT NULL,
    name     TEXT NOT NULL,
    creator  TEXT NOT NULL,
    created_us BIGINT NOT NULL,
    changed  BIGINT NOT NULL DEFAULT 0,
    swept    BIGINT NOT NULL DEFAULT 0,
    artifact TEXT NOT NULL DEFAULT '',
    files    BIGINT NOT NULL DEFAULT 0,
    symbols  BIGINT NOT NULL DEFAULT 0,
    index_bytes BIGINT NOT NULL DEFAULT 0,
    UNIQUE (repo_id, creator)
);
CREATE INDEX workspaces_by_artifact ON workspaces (artifact);

-- Either name may be '*'. Roles: 1 reader, 2 writer.
CREATE TABLE members (
    person    TEXT NOT NULL,
    workspace TEXT NOT NULL,
    role      INTEGER NOT NULL,
    PRIMARY KEY (person, workspace)
);

CREATE TABLE disabled_people (person TEXT PRIMARY KEY);

-- The row with no person and no id is the shared tree.
CREATE TABLE checkouts (
    workspace TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    person    TEXT NOT NULL,
    id        TEXT NOT NULL,
    tree      TEXT NOT NULL,
    name      TEXT NOT NULL,
    base      TEXT NOT NULL,
    history   TEXT NOT NULL,
    edits     TEXT NOT NULL,
    base_time BIGINT NOT NULL,
    pushed_us BIGINT NOT NULL,
    PRIMARY KEY (workspace, person, id)
);

-- An object has its row before it is in the bucket, so none is ever lost track of.
CREATE TABLE objects (
    name     TEXT PRIMARY KEY,
    orphaned BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE contents (
    workspace TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    hash      TEXT NOT NULL,
    pack      TEXT NOT NULL REFERENCES objects (name),
    start     BIGINT NOT NULL,
    size      BIGINT NOT NULL,
    claimed   BIGINT NOT NULL,
    PRIMARY KEY (hash, workspace)
);
CREATE INDEX contents_by_workspace ON contents (workspace, size);
CREATE INDEX contents_by_pack ON contents (pack);

-- issued is the latest generation of tokens, and used the latest that has been presented.
CREATE TABLE sessions (
    id        TEXT PRIMARY KEY,
    person    TEXT NOT NULL,
    workspace TEXT NOT NULL,
    created   BIGINT NOT NULL,
    issued    BIGINT NOT NULL DEFAULT 0,
    used      BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE tokens (
    hash       TEXT PRIMARY KEY,
    session    TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    generation BIGINT NOT NULL,
    expires    BIGINT NOT NULL
);
CREATE INDEX tokens_by_session ON tokens (session);

CREATE TABLE audit (
    time_us   BIGINT NOT NULL,
    person    TEXT NOT NULL,
    action    TEXT NOT NULL,
    workspace TEXT NOT NULL,
    status    INTEGER NOT NULL,
    address   TEXT NOT NULL,
    trace     TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (time_us);
