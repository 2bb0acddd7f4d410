-- A released migration never changes: add another. Each must run on SQLite and on PostgreSQL.
-- Times are microseconds since 1970. docs/notes.md describes the columns that hold JSON.

-- +goose Up
CREATE TABLE notes_identities (
    identity TEXT NOT NULL,
    store    TEXT NOT NULL,
    PRIMARY KEY (identity, store)
);

CREATE TABLE notes_records (
    store      TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    kind       TEXT   NOT NULL,
    title      TEXT   NOT NULL,
    body       TEXT   NOT NULL,
    tags       TEXT   NOT NULL,
    author     TEXT   NOT NULL,
    written_at BIGINT NOT NULL,
    supersedes TEXT   NOT NULL,
    anchor     TEXT,
    last_seen  TEXT,
    PRIMARY KEY (store, id)
);

CREATE TABLE notes_traces (
    store      TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    format     TEXT   NOT NULL,
    author     TEXT   NOT NULL,
    written_at BIGINT NOT NULL,
    frames     TEXT   NOT NULL,
    calls      TEXT   NOT NULL,
    PRIMARY KEY (store, id)
);
