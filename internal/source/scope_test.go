package source

import (
	"os"
	"strings"
	"testing"
)

func TestUnusableIgnoreFileLeavesItsFolderOut(t *testing.T) {
	huge := strings.Repeat("# padding\n", maxRulesSize/10+1) + "private.txt\n"
	for _, name := range []string{gitIgnoreName, ownIgnoreName} {
		for text, why := range map[string]string{huge: "larger than 4 MB", "private.txt\n" + strings.Repeat("\x00\x00\x01", 200_000): Binary.String()} {
			s := newSandbox(t, "a.txt", "a", "sub/private.txt", "p", "sub/b.txt", "b", "sub/"+name, text)
			f := s.open(Options{Watch: true})
			s.expect(f, "a.txt")
			s.contains(strings.Join(s.list(f).Notes, "\n"), "sub/"+name+" is "+why)
			s.contains(f.Explain("sub/b.txt").Reason, why)
			s.write("sub/"+name, "private.txt\n")
			s.expect(f, "a.txt", "sub/"+name, "sub/b.txt")
		}
	}
}

func TestUnusableIgnoreFileOfTheRootIsRefused(t *testing.T) {
	for _, file := range []string{gitIgnoreName, ".git/info/exclude", "root/" + gitIgnoreName, "root/" + ownIgnoreName} {
		s := newSandbox(t, "root/a.txt", "a", file, strings.Repeat("#\n", maxRulesSize))
		s.git("init", "-q")
		f := s.in("root").open(Options{Watch: true})
		_, err := f.List(t.Context())
		s.contains(err, "larger than 4 MB")
		s.must(os.Remove(s.path(file)))
		s.expect(f, "a.txt")
	}
}
