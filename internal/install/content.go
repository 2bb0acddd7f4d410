package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"goshawk/internal/wholefile"
)

// content is a file's state.
type content struct {
	text   string
	exists bool
}

const (
	byteOrderMark = "\uFEFF"
	maxFileSize   = 256 << 20
)

func (c content) body() string { return strings.TrimPrefix(c.text, byteOrderMark) }

func (c content) withBody(body string) content {
	return content{text: c.text[:len(c.text)-len(c.body())] + body, exists: true}
}

// reads reports whether the file has the text, however its lines have come to end.
func (c content) reads(text string) bool { return strings.ReplaceAll(c.body(), "\r\n", "\n") == text }

// isHollow reports whether the file holds no more than empty JSON containers.
func (c content) isHollow() bool {
	hollow, _ := regexp.MatchString(`^\s*(\{\s*("[\w.]+":\s*(\{\}|\[\])\s*)?\}\s*)?$`, c.body())
	return hollow
}

func readContent(path string) (content, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, err
	case !info.Mode().IsRegular():
		return content{}, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return content{}, fmt.Errorf("it is over %d MB", maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if strings.ContainsRune(string(data), 0) {
		return content{}, errors.New("it is UTF-16 or binary; save it as UTF-8")
	}
	return content{text: string(data), exists: true}, err
}

// target follows the links in a path, even if its end does not exist yet.
func target(path string) string {
	linksLeft := 40
	var follow func(path string) string
	follow = func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		if dir := filepath.Dir(path); dir != path {
			path = filepath.Join(follow(dir), filepath.Base(path))
		}
		link, err := os.Readlink(path)
		if err != nil || linksLeft == 0 {
			return path
		}
		if linksLeft--; !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(path), link)
		}
		return follow(link)
	}
	return follow(path)
}

func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// replaceFile keeps a file's mode, owner and other names. A new one gets the given mode.
func replaceFile(path, text string, mode fs.FileMode) error {
	draft, err := wholefile.Draft(path, wholefile.From(strings.NewReader(text)))
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && !survivesRenaming(old) {
		return overwrite(path, text, draft)
	} else if err == nil {
		mode = old.Mode()
	}
	if err := os.Chmod(draft, mode); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return wholefile.Place(draft, path)
}

// overwrite is not atomic, so the draft stays until the file is whole on disk.
func overwrite(path, text, draft string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if _, err = file.WriteString(text); err == nil {
		err = file.Truncate(int64(len(text)))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("%w; if it is now damaged, copy %s over it", err, draft)
	}
	return os.Remove(draft)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
