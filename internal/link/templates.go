package link

import (
	"strings"
	"unicode"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// servedBy returns the policy of the server that gives a member its meaning, or nil if it is in no template.
func servedBy(u *unit, member facts.Expr) *policy {
	if member.Op != facts.Member {
		return nil
	}
	if holder := u.Exprs[member.X]; holder.Op == facts.Unknown && holder.Name != 0 {
		return policyFor(u.Text(holder.Name))
	}
	return nil
}

// linkServed lists a name in a server's template as an unresolved call of each function that it may mean.
func (r *resolver) linkServed(ref *facts.Ref, server *policy, name string) {
	list := func(name string) {
		if found := r.callablesIn(server, server.word(name)); len(found) > 0 {
			u, d := r.decl(found[0].symbol())
			r.unresolved(ref, u.Text(d.Name))
		}
	}
	list(name)
	for _, prefix := range server.getters {
		list(prefix + withInitial(name, unicode.ToUpper))
	}
}

// InTemplates returns the ways in which a template may spell a name: "getTitle" is also "title".
func InTemplates(language *lang.Language, name string) []string {
	return policyOfLanguage(language).inTemplates(name)
}

func (p *policy) inTemplates(name string) []string {
	for _, prefix := range p.getters {
		if rest, isGetter := strings.CutPrefix(name, prefix); isGetter && rest != "" && rest == withInitial(rest, unicode.ToUpper) {
			return []string{name, withInitial(rest, unicode.ToLower)}
		}
	}
	return []string{name}
}
