package locate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goshawk/internal/index"
)

// reference is a model's word for a span: its number, "path:start-end", "path:line" or a symbol.
type reference string

// references takes one choice or a list, in any of the forms that models use.
func references(value any) (all []reference) {
	switch value := value.(type) {
	case float64:
		return []reference{reference(strconv.Itoa(int(value)))}
	case string:
		for part := range strings.SplitSeq(value, ",") {
			if part = strings.Trim(part, "[]#\"' "); part != "" {
				all = append(all, reference(part))
			}
		}
	case []any:
		for _, item := range value {
			all = append(all, references(item)...)
		}
	case map[string]any:
		if a := arguments(value); value["n"] == nil {
			start := cmp.Or(a.number("start"), a.number("start_line"), a.number("line"))
			return []reference{reference(fmt.Sprintf("%s:%d-%d", a.text("path"), start, cmp.Or(a.number("end"), a.number("end_line"))))}
		}
		return references(value["n"])
	}
	return all
}

// resolve finds the lines that a reference means.
func (l *library) resolve(ref reference) (*span, error) {
	if number, err := strconv.Atoi(string(ref)); err == nil {
		if number < 1 || number > len(l.spans) {
			return nil, fmt.Errorf("there is no candidate %d", number)
		}
		return l.spans[number-1], nil
	}
	var start, end int
	colon := strings.LastIndexByte(string(ref), ':')
	if read, _ := fmt.Sscanf(string(ref[colon+1:]), "%d-%d", &start, &end); colon > 0 && read > 0 {
		file, err := l.fileAt(string(ref[:colon]))
		if err != nil {
			return nil, err
		}
		if end == 0 && start > 0 && start <= l.File(file).Lines {
			return l.showLine(file, start), nil
		}
		return l.showRange(file, start, end)
	}
	nodes := l.declarations(string(ref))
	if len(nodes) != 1 {
		return nil, fmt.Errorf("%d declarations are named %q", len(nodes), ref)
	}
	return l.showNode(nodes[0]), nil
}

// Each folder in a path costs a pass over the files, and each brace in a glob may double one.
const maxPathBytes, maxPathFolders, maxBraces = 1024, 40, 3

// filesAt returns the files that a file's path, a folder or a glob means, at any depth.
// Models invent the start of a path, so that is dropped until the rest exists.
func (l *library) filesAt(given string) ([]index.FileID, error) {
	rest := strings.Trim(path.Clean("/"+strings.TrimPrefix(strings.ReplaceAll(given, `\`, "/"), l.Root())), "/")
	if _, exact := l.Find(rest); !exact && (len(rest) > maxPathBytes || strings.Count(rest, "/") > maxPathFolders || strings.Count(rest, "{") > maxBraces) {
		return nil, errors.New("the path is too long or has too many braces")
	}
	for {
		if file, ok := l.Find(rest); ok && l.admits(file) {
			return []index.FileID{file}, nil
		}
		var files []index.FileID
		isGlob := strings.ContainsAny(rest, "*?{")
		for file := range index.FileID(l.Len()) {
			name := l.Path(file)
			matches := rest == "" || strings.Contains("/"+name+"/", "/"+rest+"/") || isGlob && doublestar.MatchUnvalidated("**/"+rest, name)
			if matches && l.admits(file) {
				files = append(files, file)
			}
		}
		if files != nil {
			return files, nil
		}
		if _, rest, _ = strings.Cut(rest, "/"); rest == "" || rest[0] == '*' {
			return nil, fmt.Errorf("no such path: %s", given)
		}
	}
}

func (l *library) fileAt(given string) (index.FileID, error) {
	files, err := l.filesAt(given)
	if err != nil {
		return 0, err
	}
	if len(files) > 1 {
		return 0, fmt.Errorf("%q means %d files, such as %s; name one", given, len(files), l.Path(files[0]))
	}
	return files[0], nil
}
