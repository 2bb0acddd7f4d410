package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"time"

	"goshawk/internal/team/wire"
)

// refreshLifetime is how long a session lasts unused.
const refreshLifetime = 30 * 24 * time.Hour

// StartSession returns a new session's ID and first token, which is an enrolment token or an access token.
func (s *Store) StartSession(ctx context.Context, caller Caller, kind wire.TokenKind, lifetime time.Duration) (session, token string, err error) {
	session = strings.ToLower(rand.Text()[:12])
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, "workspace", `INSERT INTO sessions (id, person, workspace, created) SELECT $1, $2, $3, CAST($4 AS BIGINT)
			WHERE $3 = '' OR EXISTS (SELECT 1 FROM workspaces WHERE id = $3)`, session, caller.Person, caller.Workspace, time.Now().Unix())
		if err == nil {
			token, err = issue(ctx, tx, session, kind, 0, lifetime)
		}
		return err
	})
	return session, token, err
}

// issue stores only the hash of the token that it returns.
func issue(ctx context.Context, tx *sql.Tx, session string, kind wire.TokenKind, generation int64, lifetime time.Duration) (string, error) {
	token := string(kind) + rand.Text() + rand.Text()
	_, err := tx.ExecContext(ctx, `INSERT INTO tokens (hash, session, kind, generation, expires) VALUES ($1, $2, $3, $4, $5)`,
		wire.Hash([]byte(token)), session, string(kind), generation, time.Now().Add(lifetime).Unix())
	return token, err
}

// presented is a live token.
type presented struct {
	Caller
	session          string
	kind             wire.TokenKind
	generation, used int64
}

func (s *Store) present(ctx context.Context, token string) (p presented, err error) {
	err = s.DB.QueryRowContext(ctx, `SELECT s.person, s.workspace, s.id, t.kind, t.generation, s.used FROM tokens t JOIN sessions s ON s.id = t.session
		WHERE t.hash = $1 AND t.expires > $2 AND s.person NOT IN (SELECT person FROM disabled_people)`, wire.Hash([]byte(token)), time.Now().Unix()).
		Scan(&p.Person, &p.Workspace, &p.session, &p.kind, &p.generation, &p.used)
	if errors.Is(err, sql.ErrNoRows) {
		err = wire.ErrBadToken
	}
	return p, err
}

// Authenticate returns who an access token stands for.
func (s *Store) Authenticate(ctx context.Context, token string) (Caller, error) {
	p, err := s.present(ctx, token)
	switch {
	case err != nil:
		return Caller{}, err
	case p.kind != wire.Access:
		return Caller{}, wire.ErrBadToken
	case p.generation > p.used:
		_, err = s.DB.ExecContext(ctx, `UPDATE sessions SET used = $1 WHERE id = $2 AND used < $1`, p.generation, p.session)
	}
	return p.Caller, err
}

// Exchange gives the next generation of tokens for an enrolment token, once, or for a refresh token.
// A refresh token works until a later generation is used, so a lost answer does no harm. After
// that only a copy can be presenting it, and the session is revoked. admit may refuse the token's holder first.
func (s *Store) Exchange(ctx context.Context, token string, lifetime time.Duration, admit func(Caller) error) (tokens wire.Tokens, err error) {
	p, err := s.present(ctx, token)
	if err == nil {
		err = admit(p.Caller)
	}
	switch {
	case err != nil:
		return tokens, err
	case p.kind == wire.Access:
		return tokens, wire.ErrBadToken
	case p.kind == wire.Refresh && p.generation < p.used:
		return tokens, errors.Join(wire.ErrBadToken, s.Revoke(ctx, p.session))
	}
	tokens.ExpiresIn = int64(lifetime.Seconds())
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		var next int64
		err := tx.QueryRowContext(ctx, `UPDATE sessions SET issued = issued + 1, used = $1 WHERE id = $2 AND used <= $1 AND ($1 > 0 OR issued = 0)
			RETURNING issued`, p.generation, p.session).Scan(&next)
		if errors.Is(err, sql.ErrNoRows) {
			return wire.ErrBadToken
		}
		if err == nil {
			tokens.Access, err = issue(ctx, tx, p.session, wire.Access, next, lifetime)
		}
		if err == nil {
			tokens.Refresh, err = issue(ctx, tx, p.session, wire.Refresh, next, refreshLifetime)
		}
		return err
	})
	return tokens, err
}

// SignOut revokes the session of a live token.
func (s *Store) SignOut(ctx context.Context, token string) (Caller, error) {
	p, err := s.present(ctx, token)
	if err != nil {
		return Caller{}, err
	}
	return p.Caller, s.Revoke(ctx, p.session)
}

// Revoke ends a session and all its tokens.
func (s *Store) Revoke(ctx context.Context, session string) error {
	return change(ctx, s.DB, "session", `DELETE FROM sessions WHERE id = $1`, session)
}

// Session is one sign-in, or one token from the operator.
type Session struct {
	ID        string    `json:"id"`
	Person    string    `json:"person"`
	Workspace string    `json:"workspace"`
	Expires   time.Time `json:"expires"`
}

// Sessions lists those that have a live token.
func (s *Store) Sessions(ctx context.Context) ([]Session, error) {
	return list(ctx, s.DB, func(s *Session) []any { return []any{&s.ID, &s.Person, &s.Workspace, (*microseconds)(&s.Expires)} },
		`SELECT s.id, s.person, s.workspace, MAX(t.expires) * 1000000 FROM sessions s JOIN tokens t ON t.session = s.id
		WHERE t.expires > $1 GROUP BY s.id ORDER BY s.person, s.created`, time.Now().Unix())
}

// Disable refuses all of a person's tokens, the identity provider's too, and ends their sessions.
func (s *Store) Disable(ctx context.Context, person string) error {
	_, err := s.DB.ExecContext(ctx, `INSERT INTO disabled_people (person) VALUES ($1) ON CONFLICT DO NOTHING`, person)
	if err == nil {
		_, err = s.DB.ExecContext(ctx, `DELETE FROM sessions WHERE person = $1`, person)
	}
	return err
}

// Enable lets a person sign in again.
func (s *Store) Enable(ctx context.Context, person string) error {
	return change(ctx, s.DB, "disabled person", `DELETE FROM disabled_people WHERE person = $1`, person)
}

// Disabled reports whether the operator has shut a person out.
func (s *Store) Disabled(ctx context.Context, person string) (disabled bool, err error) {
	err = s.DB.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM disabled_people WHERE person = $1)`, person).Scan(&disabled)
	return disabled, err
}
