package link

import (
	"strings"

	"goshawk/internal/facts"
)

// A barrel is a file with many star imports. Trying them all for each name would
// make every user of the barrel slow to link, and depend on every file behind it.
const (
	barrelSize = 8  // the most star imports that a file has and is no barrel
	maxHints   = 16 // the declarations of a name whose paths show where to look
)

// isBarrel is the name under which a barrel files a mark on its starShelf.
var isBarrel = word{hash: 1}

// eachStar files a barrel's star imports under the last names of their modules.
func (u *unit) eachStar(visit func(on shelf, scope facts.DeclID, name word, number int)) {
	if u.starCount <= barrelSize || u.policy.namespaces || u.policy.folderPackages {
		return
	}
	visit(starShelf, 0, isBarrel, 0)
	for i, imp := range u.Imports {
		if imp.Flags&facts.Star != 0 {
			module := strings.TrimSuffix(strings.TrimSuffix(u.Text(imp.Module), ".js"), "/index")
			visit(starShelf, imp.In, u.policy.word(module[strings.LastIndexFunc(module, isPathSeparator)+1:]), i)
		}
	}
}

func isPathSeparator(c rune) bool { return c == '/' || c == '.' || c == ':' }

// inBarrel tries the star imports that end like some part of the path to a
// declaration of a name. It returns none unless they agree on what it is.
func (r *resolver) inBarrel(u *unit, scope facts.DeclID, name word, as role, needed facts.ImportFlags) value {
	if u.policy.namespaces || u.policy.folderPackages || !r.hasFiling(u, starShelf, 0, isBarrel) {
		return none
	}
	found, hints := none, 0
	all := r.namesakesIn(u.policy, rootPlace, name)
	for i := range all {
		if at, named := r.place(&all[i], name); !named || at != rootPlace {
			continue
		}
		if hints++; hints > maxHints {
			return none
		}
		for part := range strings.FieldsFuncSeq(r.path(all[i].File), isPathSeparator) {
			for star := range r.filed(u, starShelf, scope, u.policy.word(part)) {
				if imp := u.Imports[star]; imp.Flags&needed == needed {
					switch v := r.starMember(u, r.valueOf(r.importValue(u, imp, asType)), name, as); {
					case !v.known():
					case found.known() && v.symbol() != found.symbol():
						return none
					default:
						found = v
					}
				}
			}
		}
	}
	return found
}

func (r *resolver) hasFiling(u *unit, on shelf, scope facts.DeclID, name word) bool {
	for range r.filed(u, on, scope, name) {
		return true
	}
	return false
}
