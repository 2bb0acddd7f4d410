package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"goshawk/internal/database"
	"goshawk/internal/team/wire"
)

// maxCheckouts bounds those of one person in one workspace. Past it the oldest goes; its client pushes it again when needed.
const maxCheckouts = 64

// Checkout is the latest tree from one person's folder. With no Person and no ID, it is the shared tree.
type Checkout struct {
	Workspace, Person, ID string
	TreeID                string
	// Tree lacks its edits until [Store.Latest] reads them.
	Tree   wire.Tree
	Edited bool
	Pushed time.Time
}

var errWrongTree = errors.New("a checkout's tree is not the one that was pushed")

func (s *Store) checkoutWhere(ctx context.Context, workspace, condition string, args ...any) (c Checkout, found bool, err error) {
	var pushed int64
	err = s.DB.QueryRowContext(ctx, `SELECT workspace, person, id, tree, name, base, history, edits <> '', pushed_us FROM checkouts
		WHERE workspace = $1 AND `+condition, append([]any{workspace}, args...)...).
		Scan(&c.Workspace, &c.Person, &c.ID, &c.TreeID, &c.Tree.Name, &c.Tree.Base, &c.Tree.History, &c.Edited, &pushed)
	if errors.Is(err, sql.ErrNoRows) {
		return c, false, nil
	}
	if err == nil && (!wire.IsHash(c.TreeID) || !c.Edited && c.Tree.ID() != c.TreeID) {
		err = fmt.Errorf("%w: %w", database.ErrDamaged, errWrongTree)
	}
	c.Pushed = time.UnixMicro(pushed)
	return c, err == nil, err
}

// Checkout returns one by its names.
func (s *Store) Checkout(ctx context.Context, workspace, person, id string) (c Checkout, found bool, err error) {
	return s.checkoutWhere(ctx, workspace, `person = $2 AND id = $3`, person, id)
}

// Newest returns the shared tree, or the person's own if that was pushed since.
func (s *Store) Newest(ctx context.Context, workspace, person string) (c Checkout, found bool, err error) {
	return s.checkoutWhere(ctx, workspace, `person IN ('', $2) ORDER BY pushed_us DESC, person DESC LIMIT 1`, person)
}

// Latest returns a checkout's whole tree as it is now.
func (s *Store) Latest(ctx context.Context, c Checkout) (wire.Tree, error) {
	trees, err := s.trees(ctx, `workspace = $1 AND person = $2 AND id = $3`, c.Workspace, c.Person, c.ID)
	if len(trees) == 0 {
		return wire.Tree{}, cmp.Or(err, sql.ErrNoRows)
	}
	return trees[0], err
}

// Trees returns all that a workspace holds.
func (s *Store) Trees(ctx context.Context, workspace string) ([]wire.Tree, error) {
	return s.trees(ctx, `workspace = $1`, workspace)
}

// trees checks each against its ID: a damaged one would give wrong answers, and have a sweep remove contents that are needed.
func (s *Store) trees(ctx context.Context, condition string, args ...any) ([]wire.Tree, error) {
	return database.Collect(ctx, s.DB, func(rows *sql.Rows, t *wire.Tree) error {
		var id string
		if err := rows.Scan(&id, &t.Name, &t.Base, &t.History, (*storedEdits)(&t.Edits)); err != nil || t.ID() == id {
			return err
		}
		return errWrongTree
	}, `SELECT tree, name, base, history, edits FROM checkouts WHERE `+condition, args...)
}

type storedEdits wire.Manifest

func (e *storedEdits) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil || text.String == "" {
		return err
	}
	return json.Unmarshal([]byte(text.String), (*wire.Manifest)(e))
}

// HasBase reports whether some tree of a workspace has a base, whose contents are then all there.
func (s *Store) HasBase(ctx context.Context, workspace, base string) (has bool, err error) {
	err = s.DB.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM checkouts WHERE workspace = $1 AND base = $2)`, workspace, base).Scan(&has)
	return has, err
}

// Push sets a checkout's tree, whose contents must have been claimed. If its base is the
// workspace's newest, that becomes the shared tree, and shared runs in the same transaction.
func (s *Store) Push(ctx context.Context, workspace, person, id string, push wire.Push, shared func(*sql.Tx) error) error {
	now := time.Now()
	push.BaseTime = min(push.BaseTime, now.Unix()) // a wrong clock must not hold the shared tree for years
	committed := wire.Tree{Name: push.Tree.Name, Base: push.Tree.Base}
	if push.BaseIsHead {
		committed.History = push.Tree.History
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := touch(ctx, tx, workspace); err != nil {
			return err
		}
		// Of two bases from the same second, the one that this checkout has just moved to wins.
		var superseded bool
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM checkouts WHERE workspace = $1 AND (
				person = $2 AND id = $3 AND base = $4 AND history = $5 OR
				person = '' AND (base_time > $6 OR base = $4 AND $7 IN ('', history))))`,
			workspace, person, id, push.Tree.Base, push.Tree.History, push.BaseTime, committed.History).Scan(&superseded)
		if err == nil && !superseded {
			if err = setTree(ctx, tx, Checkout{Workspace: workspace, Tree: committed, Pushed: now}, push.BaseTime); err == nil {
				err = shared(tx)
			}
		}
		if err == nil {
			err = setTree(ctx, tx, Checkout{Workspace: workspace, Person: person, ID: id, Tree: push.Tree, Pushed: now}, push.BaseTime)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM checkouts WHERE workspace = $1 AND person = $2 AND id NOT IN
				(SELECT id FROM checkouts WHERE workspace = $1 AND person = $2 ORDER BY pushed_us DESC LIMIT $3)`, workspace, person, maxCheckouts)
		}
		return err
	})
}

func setTree(ctx context.Context, tx *sql.Tx, c Checkout, baseTime int64) (err error) {
	var edits []byte
	if len(c.Tree.Edits) > 0 {
		if edits, err = json.Marshal(c.Tree.Edits); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO checkouts (workspace, person, id, tree, name, base, history, edits, base_time, pushed_us)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (workspace, person, id) DO UPDATE SET
		tree = $4, name = $5, base = $6, history = $7, edits = $8, base_time = $9, pushed_us = $10`,
		c.Workspace, c.Person, c.ID, c.Tree.ID(), c.Tree.Name, c.Tree.Base, c.Tree.History, string(edits), baseTime, c.Pushed.UnixMicro())
	return err
}

// SetArtifact records a workspace's index if its tree is still the shared one. It returns the object that is no longer needed, if any.
func (s *Store) SetArtifact(ctx context.Context, workspace, tree string, artifact Artifact) (unneeded string, err error) {
	object := artifact.Object
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE workspaces SET changed = changed WHERE id = $1 RETURNING artifact`, workspace).Scan(&unneeded)
		if err != nil {
			return err
		}
		// An index of an earlier tree is still better than none.
		return change(ctx, tx, "tree", `UPDATE workspaces SET artifact = $1, files = $2, symbols = $3, index_bytes = $4 WHERE id = $5 AND
			(artifact = '' OR EXISTS (SELECT 1 FROM checkouts WHERE workspace = $5 AND person = '' AND tree = $6))`,
			object, artifact.Files, artifact.Symbols, artifact.IndexBytes, workspace, tree)
	})
	switch {
	case unneeded == object:
		return "", nil
	case errors.Is(err, ErrUnknown), errors.Is(err, sql.ErrNoRows):
		return object, nil
	}
	return unneeded, err
}

// ArtifactObject returns the object that holds a workspace's latest index, or "".
func (s *Store) ArtifactObject(ctx context.Context, workspace string) (object string, err error) {
	err = s.DB.QueryRowContext(ctx, `SELECT artifact FROM workspaces WHERE id = $1`, workspace).Scan(&object)
	return object, err
}
