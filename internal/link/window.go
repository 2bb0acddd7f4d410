package link

import "goshawk/internal/facts"

var (
	// globalObjects are the names of the object whose members are JavaScript's global scope.
	globalObjects = setOf("window globalThis self global")
	// hostMembers are those that browsers and Node give it.
	hostMembers = setOf(`addEventListener alert Array atob Blob blur btoa Buffer caches cancelAnimationFrame clearInterval clearTimeout close confirm
		console crypto customElements Date dispatchEvent document Error fetch focus getComputedStyle getSelection history indexedDB Intl JSON
		localStorage location Map matchMedia Math navigator Number Object open performance postMessage print process Promise prompt Reflect
		removeEventListener requestAnimationFrame screen scroll scrollBy scrollTo sessionStorage Set setImmediate setInterval setTimeout stop
		String Symbol URL visualViewport`)
)

// windowMember finds what a project adds to the global object. Any script may add more, so the rest is unknown rather than the host's.
func windowMember(r *resolver, from *unit, v value, name word, as role) value {
	if v.form != foreign || v.marks&isPath == 0 || v.via == ByImport || as == asType || !globalObjects[r.words[v.id].text] || hostMembers[name.text] {
		return none
	}
	window := from.policy.word("Window")
	all := r.namesakesIn(from.policy, rootPlace, window)
	for i := range all {
		n := &all[i]
		if at, named := r.place(n, window); named && at == rootPlace && n.kind == facts.Interface && !n.flags.Has(facts.FileLocal|facts.Exported) {
			if found := r.findMember(from, r.instantiate(n.value()), name, as); found.found() {
				return found
			}
		}
	}
	return scriptGlobal(r, from, 0, name, as).orUnknown()
}
