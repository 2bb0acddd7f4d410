package link

// arena holds the lists and names that values refer to.
type arena struct {
	lists []value // every valueList: a count, then the items
	words []word  // the names of foreign values and namespaces
}

func (a *arena) reset() {
	a.lists, a.words = append(a.lists[:0], value{}), append(a.words[:0], word{})
}

// valueList names an immutable sequence of values. Zero is the empty one.
type valueList uint32

func (a *arena) items(l valueList) []value {
	return a.lists[l+1 : l+1+a.lists[l].list]
}

func (a *arena) listOf(items ...value) valueList {
	if len(items) == 0 {
		return 0
	}
	l := valueList(len(a.lists))
	a.lists = append(append(a.lists, value{list: valueList(len(items))}), items...)
	return l
}

// foreignNamed is something outside the project of which only the name is known.
func (a *arena) foreignNamed(name word, m marks) value {
	a.words = append(a.words, name)
	return value{form: foreign, detail: detail{marks: m}, origin: origin{id: uint32(len(a.words) - 1)}}
}

// adopt copies a value of another arena.
func (a *arena) adopt(from *arena, v value) value {
	if (v.form == foreign || v.form == namespace) && v.id != 0 {
		v.id = a.foreignNamed(from.words[v.id], 0).id
	}
	items := from.items(v.list)
	v.list = a.listOf(items...)
	for i := 0; i < len(items) && v.form != namespace; i++ { // the items of a namespace are places
		item := a.adopt(from, items[i])
		a.items(v.list)[i] = item
	}
	return v
}
