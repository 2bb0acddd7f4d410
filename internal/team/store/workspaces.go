package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"goshawk/internal/team/wire"
)

// All stands for every person, or every workspace, in a membership.
const All = "*"

// Role is what a member may do. A higher one includes the lower.
type Role int

// The roles.
const (
	Reader Role = 1 + iota
	Writer
)

// RoleNames has each role's name at its value.
func RoleNames() []string { return []string{"none", "reader", "writer"} }

func (r Role) String() string { return RoleNames()[r] }

// Scan implements [sql.Scanner].
func (r *Role) Scan(value any) error {
	number, _ := value.(int64)
	if *r = Role(number); *r != Reader && *r != Writer {
		return fmt.Errorf("there is no role %v", value)
	}
	return nil
}

// Caller is who a token stands for.
type Caller struct {
	Person string
	// Workspace, if set, is the only one that the token reaches.
	Workspace string
}

// Workspace is one repository, with the caller's role in it.
type Workspace struct {
	ID, RepoID, Name, Creator string
	Role                      Role
	Artifact
}

// Artifact is a workspace's latest stored index. Its Object is empty if there is none yet.
type Artifact struct {
	Object                     string
	Files, Symbols, IndexBytes int
}

// readable joins workspaces w to the memberships m of the caller, who is $1 and $2.
const readable = ` FROM workspaces w JOIN members m ON m.person IN ($1, '*') AND m.workspace IN (w.id, '*') WHERE $2 IN ('', w.id) `

func scanWorkspace(w *Workspace) []any {
	return []any{&w.ID, &w.RepoID, &w.Name, &w.Creator, &w.Object, &w.Files, &w.Symbols, &w.IndexBytes, &w.Role}
}

func (s *Store) workspacesWhere(ctx context.Context, caller Caller, condition string, args ...any) ([]Workspace, error) {
	return list(ctx, s.DB, scanWorkspace, `SELECT w.id, w.repo_id, w.name, w.creator, w.artifact, w.files, w.symbols, w.index_bytes, MAX(m.role)`+readable+condition+
		` GROUP BY w.id ORDER BY w.created_us, w.id`, append([]any{caller.Person, caller.Workspace}, args...)...)
}

// Workspaces returns those that the caller may read, oldest first.
func (s *Store) Workspaces(ctx context.Context, caller Caller) ([]Workspace, error) {
	return s.workspacesWhere(ctx, caller, "")
}

// Find returns the readable workspaces that have an ID, a name or a repoId.
func (s *Store) Find(ctx context.Context, caller Caller, name string) ([]Workspace, error) {
	if wire.IsWorkspaceID(name) {
		return s.workspacesWhere(ctx, caller, `AND w.id = $3`, name)
	}
	return s.workspacesWhere(ctx, caller, `AND $3 IN (w.name, w.repo_id)`, name)
}

// vouchedFor holds of a workspace that may be given source on the strength of its repoId, which anyone can register.
// The caller is a member of that very workspace or has a token for it, or its creator may read every workspace anyway.
const vouchedFor = ` AND ($2 = w.id OR EXISTS (SELECT 1 FROM members v WHERE
	v.person IN ($1, '*') AND v.workspace = w.id OR v.person IN (w.creator, '*') AND v.workspace = '*'))`

// Register returns the caller's workspace for a repository. Others' are not
// considered, so a repoId neither opens nor reveals one; most is how many a person may make.
func (s *Store) Register(ctx context.Context, caller Caller, repoID, name string, most int) (Workspace, error) {
	const ofRepository = `AND w.repo_id = $3`
	known, err := s.workspacesWhere(ctx, caller, ofRepository, repoID)
	if err == nil && len(known) == 0 && caller.Workspace == "" {
		err = s.create(ctx, caller.Person, repoID, name, most)
	}
	if err != nil {
		return Workspace{}, err
	}
	found, err := s.workspacesWhere(ctx, caller, ofRepository+vouchedFor, repoID)
	switch {
	case err != nil:
		return Workspace{}, err
	case len(found) > 0:
		return found[max(0, slices.IndexFunc(found, func(w Workspace) bool { return w.Role == Writer }))], nil
	case len(known) > 0:
		return Workspace{}, wire.Errorf(http.StatusForbidden,
			"%s has registered this repository as %s, and would see what you upload; if that is right, pass that ID as join", known[0].Creator, known[0].ID)
	}
	return Workspace{}, wire.Errorf(http.StatusForbidden, "you may not register this repository; ask the operator for access to its workspace")
}

func (s *Store) create(ctx context.Context, person, repoID, name string, most int) error {
	id := wire.WorkspacePrefix + strings.ToLower(rand.Text()[:wire.WorkspaceIDLength])
	return s.inTx(ctx, func(tx *sql.Tx) error {
		var made int
		if err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM workspaces WHERE creator = $1`, person).Scan(&made); err != nil {
			return err
		}
		if made >= most {
			return wire.Errorf(http.StatusInsufficientStorage, "you have registered %d workspaces, which is the server's team_max_workspaces", made)
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO workspaces (id, repo_id, name, creator, created_us) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT DO NOTHING`, id, repoID, name, person, time.Now().UnixMicro())
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO members (role, person, workspace) SELECT 2, creator, id FROM workspaces WHERE id = $1`, id)
		}
		return err
	})
}

// Usage describes a workspace to the operator.
type Usage struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	RepoID  string `json:"repo_id"`
	Creator string `json:"creator"`
	Bytes   int64  `json:"bytes"`
	// Indexed is set if a worker has stored an index of the shared tree as it is now.
	Indexed bool `json:"indexed"`
}

// Usages lists every workspace.
func (s *Store) Usages(ctx context.Context) ([]Usage, error) {
	return list(ctx, s.DB, func(u *Usage) []any { return []any{&u.ID, &u.Name, &u.RepoID, &u.Creator, &u.Bytes, &u.Indexed} },
		`SELECT id, name, repo_id, creator, (SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM contents WHERE workspace = w.id),
			EXISTS (SELECT 1 FROM checkouts WHERE workspace = w.id AND person = '' AND w.artifact LIKE '%' || tree || '%')
		FROM workspaces w ORDER BY created_us`)
}

// IDOf returns the ID of the one workspace that the operator means by a name or a repoId. An ID, "" and [All] stand for themselves.
func (s *Store) IDOf(ctx context.Context, name string) (string, error) {
	if name == "" || name == All || wire.IsWorkspaceID(name) {
		return name, nil
	}
	ids, err := list(ctx, s.DB, one[string], `SELECT id FROM workspaces WHERE $1 IN (name, repo_id) ORDER BY created_us`, name)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("%w workspace as %q; `goshawk team workspaces` lists them", ErrUnknown, name)
	case len(ids) > 1:
		return "", fmt.Errorf("%q could be any of %s; give the ID", name, strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// ErrUnknown reports that the operator named something that does not exist.
var ErrUnknown = errors.New("there is no such")

// Delete removes a workspace and its members. Its notes stay, and a later sweep removes its objects.
func (s *Store) Delete(ctx context.Context, workspace string) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, "workspace", `DELETE FROM workspaces WHERE id = $1`, workspace); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM members WHERE workspace = $1`, workspace)
		return err
	})
}

// Member is a person's role in a workspace.
type Member struct {
	Person    string `json:"person"`
	Workspace string `json:"workspace"`
	Role      string `json:"role"`
}

// Members lists every membership.
func (s *Store) Members(ctx context.Context) ([]Member, error) {
	return list(ctx, s.DB, func(m *Member) []any { return []any{&m.Person, &m.Workspace, &m.Role} },
		`SELECT person, workspace, CASE role WHEN 1 THEN 'reader' ELSE 'writer' END FROM members ORDER BY workspace, person`)
}

// AddMember gives a person a role, in place of any other.
func (s *Store) AddMember(ctx context.Context, person, workspace string, role Role) error {
	return change(ctx, s.DB, "workspace", `INSERT INTO members (person, workspace, role) SELECT $1, $2, CAST($3 AS INTEGER)
		WHERE $2 = '*' OR EXISTS (SELECT 1 FROM workspaces WHERE id = $2)
		ON CONFLICT (person, workspace) DO UPDATE SET role = excluded.role`, person, workspace, int(role))
}

// RemoveMember ends a membership.
func (s *Store) RemoveMember(ctx context.Context, person, workspace string) error {
	return change(ctx, s.DB, "membership", `DELETE FROM members WHERE person = $1 AND workspace = $2`, person, workspace)
}
