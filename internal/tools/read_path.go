package tools

import (
	"context"
	"errors"
	"fmt"

	"goshawk/internal/source"
)

type missingFileError struct{ error }

func isMissingFile(err error) bool {
	_, missing := errors.AsType[missingFileError](err)
	return missing
}

// findFile returns the listed file that the arguments name, moving a ":START-END" suffix into them.
func (c *Call) findFile(ctx context.Context, a *readArguments) (string, error) {
	bare, start, end, hasLines := cutLines(a.Path)
	if !hasLines || a.Start+a.End > 0 {
		return c.listedFile(ctx, a.Path)
	}
	// A file's own name may end so, and then comes first.
	path, err := c.listedFile(ctx, bare)
	if err != nil || c.exists(path+a.Path[len(bare):]) {
		if whole, err := c.listedFile(ctx, a.Path); !isMissingFile(err) {
			return whole, err
		}
	}
	a.Start, a.End = start, end
	return path, err
}

func (c *Call) exists(path string) bool {
	member, own := c.workspace.Holder(path)
	_, err := member.Folder().Read(own, nil)
	return err == nil
}

func (c *Call) listedFile(ctx context.Context, given string) (string, error) {
	// A path from the root that is right spares a command the listing of every file.
	if path, err := c.workspace.CleanPath(given); err == nil && !saysHere(given) {
		member, own := c.workspace.Holder(path)
		if folder, onDisk := member.Folder().(*source.Folder); onDisk && folder.ListsAlone(ctx, own) {
			return path, nil
		}
	}
	if err := c.workspace.List(ctx); err != nil {
		return "", err
	}
	path, why, err := c.place(given)
	switch {
	case err != nil:
		return "", err
	case why.Standing == source.Missing:
		return "", missingFileError{errors.New(why.Reason)}
	case why.Standing != source.Included:
		return "", errors.New(why.Reason)
	case why.IsFolder:
		return "", fmt.Errorf("%s is a folder; name a file", given)
	}
	return path, nil
}
