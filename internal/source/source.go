// Package source gives the files of a project and their text. It decides which
// files belong, confines every path to the root, and decodes.
package source

import (
	"context"
	"time"
)

// Tree is a set of files. It is safe for concurrent use.
type Tree interface {
	// List returns the files as they are now: every change saved before the call is in it,
	// or at least every one saved before [TimeAsked].
	List(ctx context.Context) (*Listing, error)
	// Read returns a listed file's text, which may use buf's memory. What is wrong with the file
	// is a Skip, or fs.ErrNotExist; any other error says nothing about it.
	Read(path string, buf []byte) (Text, error)
	Close() error
}

type askedKey struct{}

// AskedAt marks the context of a question that was asked at some time. Any listing begun
// since is fresh enough for it, so that all its steps together check each file only once.
func AskedAt(ctx context.Context, asked time.Time) context.Context {
	return context.WithValue(ctx, askedKey{}, asked)
}

// TimeAsked returns the time that [AskedAt] set, or else the present.
func TimeAsked(ctx context.Context) time.Time {
	if asked, set := ctx.Value(askedKey{}).(time.Time); set {
		return asked
	}
	return time.Now()
}

// Files is all that the tools ask of a project's files: a [Folder], or a tree uploaded to a team server.
type Files interface {
	Tree
	History
	// Root is absolute. Only a Folder's root is on disk.
	Root() string
	Explain(path string) Explanation
	Respell(path string) (listed string, found bool)
	// Unwatched returns why each List checks every file, or nil.
	Unwatched() error
}

// Listing is the files of a Tree at one moment. It is never changed. A tree
// that is sure that no file was touched since returns the same pointer again.
type Listing struct {
	// Entries is in the byte order of paths.
	Entries []Entry
	// Notes name what bears on the listing as a whole, such as a folder that cannot be read.
	Notes []string
}

// Entry is a file that belongs to the project.
type Entry struct {
	// Path is relative to the root, with "/".
	Path  string
	Stamp Stamp
	// Skip is set if the file is known not to be readable without opening it.
	Skip Skip
}

// Stamp is what the file system says of a file. Times are in nanoseconds since 1970.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// FromContent is the Changed of a stamp that is made from a hash of the file's text, and so holds for every copy of it.
const FromContent = -1

// Skip is the reason why a file's text is not to be had.
type Skip uint8

// The reasons for skipping a file.
const (
	NotSkipped Skip = iota
	Binary
	TooLarge
	NotRegular // a pipe, socket or device
	Symlink
	Secret
	Unreadable
)

// Text is a file's content.
type Text struct {
	// Bytes is UTF-8 with "\n" line ends, no byte order mark and no secret values. It is empty if Skip is set.
	Bytes []byte
	// Stamp is the file's stamp just before it was read.
	Stamp Stamp
	Skip  Skip
	// Undecodable is set if some bytes were not valid in the encoding and were replaced.
	Undecodable bool
}

// String says why a file was skipped and, where there is one, the remedy.
func (s Skip) String() string {
	return [...]string{
		NotSkipped: "not skipped",
		Binary:     "binary",
		TooLarge:   "too large (raise max_file_size to include it)",
		NotRegular: "not a regular file (a pipe, socket or device)",
		Symlink:    "a symbolic link (links are not followed; a target inside the root is listed under its own path)",
		Secret:     "a key or credentials file (never indexed or returned)",
		Unreadable: "unreadable (check its permissions)",
	}[min(s, Unreadable)]
}
