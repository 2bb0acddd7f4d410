package source

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// suspects returns the paths, relative to git's folder, at which a listing's stamps are not those that git's
// index recorded. Only there can "git status" find an edit, so it need not check every file a second time.
func (r *repository) suspects(ctx context.Context, g *git, listing *Listing, index Stamp) (paths []string, err error) {
	out, err := g.run(ctx, "", "ls-files", "-z", "--cached", "--debug")
	if err != nil {
		return nil, err
	}
	first, _ := slices.BinarySearchFunc(listing.Entries, r.base, compareEntry)
	end := first
	for end < len(listing.Entries) && strings.HasPrefix(listing.Entries[end].Path, r.base) {
		end++
	}
	entries := listing.Entries[first:end]
	for out != "" {
		var tracked, recorded string
		tracked, recorded, out = cutIndexRecord(out)
		for ; len(entries) > 0 && entries[0].Path[len(r.base):] < tracked; entries = entries[1:] {
			paths = append(paths, entries[0].Path[len(r.base):])
		}
		clean := false
		if len(entries) > 0 && entries[0].Path[len(r.base):] == tracked {
			// A file as new as the index could have been written again within one tick of the clock.
			clean = entries[0].Stamp.Modified < index.Modified && recordsStamp(recorded, entries[0].Stamp)
			entries = entries[1:]
		}
		if !clean {
			paths = append(paths, tracked)
		}
	}
	for _, entry := range entries {
		paths = append(paths, entry.Path[len(r.base):])
	}
	return paths, nil
}

// cutIndexRecord takes a path and the lines that describe it. Git does not promise
// their form, but in any other form no stamp is found, and every file is suspect.
func cutIndexRecord(records string) (file, recorded, rest string) {
	const lines = 5
	file, recorded, _ = strings.Cut(records, "\x00")
	rest = recorded
	for range lines {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return file, recorded[:len(recorded)-len(rest)], rest
}

func recordsStamp(recorded string, stamp Stamp) bool {
	var space [64]byte
	hasTime := func(label string, nanoseconds int64) bool {
		line := strconv.AppendInt(append(space[:0], label...), nanoseconds/int64(time.Second), 10)
		line = strconv.AppendInt(append(line, ':'), nanoseconds%int64(time.Second), 10)
		return strings.Contains(recorded, string(append(line, '\n')))
	}
	return (stamp.Changed == 0 || hasTime("ctime: ", stamp.Changed)) && hasTime("mtime: ", stamp.Modified) &&
		strings.Contains(recorded, "size: "+strconv.FormatInt(stamp.Size, 10)+"\t")
}
