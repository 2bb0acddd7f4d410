package configedit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// document is a decoded text, divided into the entry and the rest.
type document struct {
	entry any
	found bool
	// item is the entry's place in its list. copies counts the items that bear the mark.
	item, copies int
	// rest also lacks the containers on the way to the entry that hold nothing else.
	rest any
}

func (p Place) split(root any) (document, error) {
	d := document{item: whole}
	var err error
	d.rest, err = d.take(p, root, 0)
	d.found = d.copies > 0
	return d, err
}

// take moves the entry out of the node at a depth, and returns what is left, or nil.
func (d *document) take(p Place, node any, depth int) (any, error) {
	if node == nil {
		return nil, nil
	}
	if depth == len(p.Keys) {
		return d.takeItem(p, node)
	}
	members, ok := node.(map[string]any)
	switch {
	case !ok && depth == 0:
		return nil, fmt.Errorf("its top level is not a set of %s keys", p.Format)
	case !ok:
		return nil, fmt.Errorf("its %s is not a set of keys", strings.Join(p.Keys[:depth], "."))
	}
	key := p.Keys[depth]
	child, present := members[key]
	delete(members, key)
	if present && depth == len(p.Keys)-1 && !p.isItem() {
		d.entry, d.copies = child, 1
	} else if left, err := d.take(p, child, depth+1); err != nil {
		return nil, err
	} else if left != nil {
		members[key] = left
	}
	if len(members) == 0 {
		return nil, nil
	}
	return members, nil
}

func (d *document) takeItem(p Place, node any) (any, error) {
	items, ok := node.([]any)
	if _, single := node.(string); single && p.Format == YAML {
		items, ok = []any{node}, true
	}
	if !ok {
		return nil, fmt.Errorf("its %s is not a list", p)
	}
	var others []any
	for i, item := range items {
		if strings.Contains(Quote(item), p.Mark) {
			d.entry, d.item = item, i
			d.copies++
		} else {
			others = append(others, item)
		}
	}
	if others == nil {
		return nil, nil
	}
	return others, nil
}

// plain gives a decoded value the types that encoding/json would, so that values compare across formats.
func plain(value any) any {
	switch v := reflect.ValueOf(value); {
	case value == nil:
		return nil
	case v.Kind() == reflect.Map:
		members := make(map[string]any, v.Len())
		for key, member := range v.Seq2() {
			members[fmt.Sprint(key.Interface())] = plain(member.Interface())
		}
		return members
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = plain(v.Index(i).Interface())
		}
		return items
	case v.CanInt():
		return float64(v.Int())
	case v.Kind() == reflect.Bool, v.CanFloat() && !math.IsNaN(v.Float()):
		return value
	}
	return fmt.Sprint(value)
}

// Decode reads JSON that this program wrote. Any other text gives nil.
func Decode(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value)
	return value
}

// Quote returns compact JSON. For a string or a list of them, that is also TOML and YAML.
func Quote(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only an infinite number fails, and gives no text
	return strings.TrimSuffix(out.String(), "\n")
}

// Change is a string that differs between two values.
type Change struct{ From, To string }

// Compare reports whether have holds all of want but for the values of strings, numbers and
// booleans, and lists the strings that differ.
func Compare(have, want any) (changes []Change, sameShape bool) {
	var walk func(have, want any) bool
	walk = func(have, want any) bool {
		switch want := want.(type) {
		case map[string]any:
			members, ok := have.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(want)) {
				ok = ok && walk(members[key], want[key])
			}
			return ok
		case []any:
			items, ok := have.([]any)
			return ok && slices.EqualFunc(items, want, walk)
		case string:
			text, ok := have.(string)
			if text != want {
				changes = append(changes, Change{text, want})
			}
			return ok
		}
		return reflect.TypeOf(have) == reflect.TypeOf(want)
	}
	sameShape = walk(have, want)
	return changes, sameShape
}
