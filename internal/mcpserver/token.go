package mcpserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"goshawk/internal/wholefile"
)

// leastTokenBytes is the length of what [rand.Text] gives.
const leastTokenBytes = 26

// LoadToken returns the bearer token in a file, which it makes, for the user's eyes only, if there is none.
func LoadToken(file string) (string, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createToken(file); err == nil {
			content, err = os.ReadFile(file)
		}
	}
	if err != nil {
		return "", fmt.Errorf("the HTTP token: %w", err)
	}
	token := strings.TrimSpace(string(content))
	// One that was cut short could be guessed.
	if len(token) < leastTokenBytes || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("the HTTP token in %s is too short or damaged; delete the file to get a new one", file)
	}
	return token, nil
}

// createToken links a finished file into place, so servers that start together agree on one token.
func createToken(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := wholefile.Draft(file, wholefile.From(strings.NewReader(rand.Text()+"\n")))
	if err != nil {
		return err
	}
	if err = os.Link(draft, file); errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return errors.Join(err, os.Remove(draft))
}
