package link

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang/condition"
)

// build is the configuration under which some C code is taken to be compiled: its own
// condition, then the macros that its file sees, then a default build for Linux.
type build struct {
	*resolver
	// given is the condition of the code itself.
	given   string
	onLinux bool
}

// conditionOf returns that of a namesake. The clue for its name covers it.
func (r *resolver) conditionOf(n *namesake) string {
	u := r.unit(n.File)
	return u.Text(u.Decls[n.Decl].Condition)
}

// compiles says whether a definition of a name is in the build, going by the tests that it does not share with all its twins.
func (b build) compiles(n *namesake, name string, twins []*namesake) condition.Truth {
	holds := condition.Always
	for line := range strings.Lines(b.conditionOf(n)) {
		if len(twins) > 1 && !slices.ContainsFunc(twins, func(twin *namesake) bool { return condition.Implies(b.conditionOf(twin), line) != condition.Always }) {
			continue
		}
		if holds = min(holds, b.holds(line, name)); holds == condition.Never {
			break
		}
	}
	return holds
}

// holds evaluates a test that stands around a definition of a name.
func (b build) holds(line, around string) condition.Truth {
	if known := condition.Implies(b.given, line); known != condition.Maybe {
		return known
	}
	return condition.Holds(line, func(name string) condition.Symbol {
		s := b.symbol(name, name == around)
		if known := condition.Defines(b.given, name); known != condition.Maybe && known != s.Defined {
			return condition.Symbol{Defined: known}
		}
		return s
	})
}

// symbol returns what is known of a macro. If early, that is before any "#ifndef" gives it a fallback.
func (b build) symbol(name string, early bool) condition.Symbol {
	if s := condition.OnLinux(name); s.Defined != condition.Maybe {
		if b.onLinux {
			return s
		}
		return condition.Symbol{}
	}
	w := b.home.policy.word(name)
	asked := w.hash
	if early {
		asked = mix(asked, 1)
	}
	if b.onLinux {
		asked = mix(asked, 2)
	}
	// The memo holds values, so the symbol travels in one. A cycle gives none, which is the zero Symbol.
	v := b.remember(question(ofSwitch, 0, 0, asked), func() value {
		s := build{resolver: b.resolver, onLinux: b.onLinux}.findSymbol(w, early)
		v := value{detail: detail{kind: uint8(s.Defined)}, origin: origin{id: uint32(s.Number)}}
		if s.Numbered {
			v.form = foreign
		}
		return v
	})
	return condition.Symbol{Defined: condition.Truth(v.kind), Number: int32(v.id), Numbered: v.form == foreign}
}

func (b build) findSymbol(name word, early bool) condition.Symbol {
	found, possible := condition.Symbol{Defined: condition.Never}, 0
	all := b.namesakesIn(b.home.policy, rootPlace, name)
	for i := range all {
		n := &all[i]
		if n.kind != facts.Macro {
			continue
		}
		if at, named := b.place(n, name); !named || at != rootPlace {
			continue
		}
		isFallback := condition.Defines(b.conditionOf(n), name.text) == condition.Never
		switch {
		case early && isFallback:
		case !b.sees(n.File):
			// A header may be included in some way that cannot be seen, and may lean on its includers.
			if !isFallback && (isHeader(b.path(n.File)) || isHeader(b.home.path) && folderOf(b.path(n.File)) == b.home.folder) {
				found.Defined = max(found.Defined, condition.Maybe)
			}
		default:
			if holds := b.compiles(n, name.text, nil); holds != condition.Never {
				u := b.unit(n.File)
				number, err := strconv.ParseInt(u.Text(u.Exprs[u.Decls[n.Decl].Value].Name), 10, 32)
				possible++
				found = condition.Symbol{Defined: max(found.Defined, holds), Number: int32(number),
					Numbered: err == nil && possible == 1 && holds == condition.Always}
			}
		}
	}
	if found.Defined == condition.Never {
		return b.byDefault(name.text)
	}
	return found
}

// byDefault returns what a symbol is that no code defines: undefined, unless the system or the build may set it.
func (b build) byDefault(name string) condition.Symbol {
	if _, probed, isProbe := strings.Cut(name, "HAVE_"); isProbe {
		probed = strings.ToLower(probed)
		header, isHeader := strings.CutSuffix(probed, "_h")
		// The system is asked for these only because some lack them.
		if b.onLinux && (standardFunctions()[probed] && !strings.HasPrefix(probed, "strl") ||
			isHeader && standardHeaders()[header+".h"] && !windowsHeaders()[header]) {
			return condition.Symbol{Defined: condition.Always, Number: 1, Numbered: true}
		}
		return condition.Symbol{}
	}
	isOption, isUnusual := false, false
	for part := range strings.SplitSeq(name, "_") {
		switch part {
		case "CONFIG", "NDEBUG", "H", "INCLUDED": // chosen for each build, or an include guard
			return condition.Symbol{}
		case "HAS", "USE", "WITH", "ENABLE", "ENABLED", "SUPPORT":
			isOption = true
		case "NO", "DISABLE", "DISABLED", "WITHOUT", "DEBUG":
			isUnusual = true
		}
	}
	if !isUnusual && (isOption || mayBeSystems(name) || b.buildSymbols()[name]) {
		return condition.Symbol{}
	}
	return condition.Symbol{Defined: condition.Never}
}

// mayBeSystems reports whether a name is of a form that the compiler or the system's headers define.
func mayBeSystems(name string) bool {
	prefix, _, compound := strings.Cut(name, "_")
	if !compound && (strings.HasPrefix(name, "E") || strings.HasPrefix(name, "SIG")) {
		return true
	}
	return prefix == "" || compound && systemPrefixes()[prefix] || strings.HasSuffix(name, "_MAX") || name != strings.ToUpper(name)
}

var (
	systemPrefixes = wordSet("AF AI AT CLOCK DT EAI F FD IP IPPROTO IPV6 MADV MAP MSG O PF POSIX PROT PTHREAD RLIMIT RTLD S SA SEEK SO SOCK SOL SYS TCP")
	windowsHeaders = wordSet("windows io process")
)

// configuresBuild reports whether a file may define macros: a header's template, or a build script near the root.
func configuresBuild(file string) bool {
	switch base := path.Base(file); base {
	case "CMakeLists.txt", "Makefile", "makefile", "Makefile.am", "Makefile.in", "configure.ac", "configure.in", "meson.build":
		return strings.Count(file, "/") < 2
	default:
		return strings.Contains(base, ".h.") || strings.HasSuffix(base, ".hin")
	}
}

// buildDefinition matches a template's directive, Autoconf's definition or a compiler's flag, with the name that it defines.
var buildDefinition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:#\s*(?:\w*define\w*|undef)\s+|AC_DEFINE\w*\(\[?|-D)(\w+)`)
})

// withoutOptions drops the flags that a script adds within a block, which are most often for an option that is off.
func withoutOptions(script []byte) (kept []byte) {
	inBlock, continued := false, false
	for line := range bytes.Lines(script) {
		if !continued {
			inBlock = line[0] == ' ' || line[0] == '\t'
		}
		if continued = bytes.HasSuffix(bytes.TrimSpace(line), []byte(`\`)); !inBlock || !bytes.Contains(line, []byte("-D")) {
			kept = append(kept, line...)
		}
	}
	return kept
}
