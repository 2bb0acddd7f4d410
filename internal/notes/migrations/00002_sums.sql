-- sums.go gives the recipe. A row without sums is taken as it is.

-- +goose Up
ALTER TABLE notes_records ADD COLUMN sums TEXT;
ALTER TABLE notes_traces ADD COLUMN sums TEXT;
