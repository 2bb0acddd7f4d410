-- A content is shared once a base has it. Until then only its holders, who have shown that they have it, may name it in a tree.

-- +goose Up
ALTER TABLE contents ADD COLUMN shared INTEGER NOT NULL DEFAULT 1;

CREATE TABLE holders (
    workspace TEXT NOT NULL,
    hash      TEXT NOT NULL,
    person    TEXT NOT NULL,
    PRIMARY KEY (workspace, hash, person),
    FOREIGN KEY (hash, workspace) REFERENCES contents (hash, workspace) ON DELETE CASCADE
);
