package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/nearest"
	"goshawk/internal/terms"
)

// Alias is another name for an argument, as other code-search servers spell it.
type Alias struct{ Name, For string }

// Aliases are accepted by every tool that has the argument, and never listed.
var Aliases = []Alias{
	{"repo_path", "project"},
	{"workspaceId", "project"},
	{"prompt", "query"},
	{"question", "query"},
	{"max_results", "limit"},
	{"language_hint", "language"},
	{"limit", "max_rows"},
}

// arguments are a request's values, checked and in their tool's struct.
type arguments struct {
	own    any
	common commonArguments
	// wantsMore is set if the caller asked for more than the default amount.
	wantsMore bool
	// limited is set if the caller named any amount.
	limited bool
}

func (t *Tool) decode(raw json.RawMessage) (arguments, error) {
	given, err := t.byParam(raw)
	if err != nil {
		return arguments{}, err
	}
	var decoded arguments
	holder := reflect.New(t.argumentType).Elem()
	for i := range t.Params {
		p := &t.Params[i]
		value, isGiven := given[p.Name]
		switch {
		case !isGiven && p.Required:
			return arguments{}, Usagef("%s needs the argument %q", t.Name, p.Name)
		case !isGiven && p.Default == "":
			continue
		case !isGiven:
			value = strconv.AppendQuote(nil, p.Default)
		}
		field := holder.FieldByIndex(p.field)
		if err := p.set(field, value); err != nil {
			return arguments{}, Usagef("argument %q: %w", p.Name, err)
		}
		if p.more {
			decoded.limited = decoded.limited || isGiven
			usual, _ := strconv.ParseInt(p.Default, 10, 64)
			decoded.wantsMore = decoded.wantsMore || isGiven && field.Int() > min(usual, maxTextLines)
		}
	}
	decoded.own, decoded.common = holder.Field(0).Addr().Interface(), holder.Field(1).Interface().(commonArguments)
	return decoded, nil
}

// byParam files the given values under their parameters' own names, without those that stand for "not given".
func (t *Tool) byParam(raw json.RawMessage) (map[string]json.RawMessage, error) {
	var sent map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &sent); err != nil {
			return nil, Usagef("the arguments must be one JSON object: %w", err)
		}
	}
	given := make(map[string]json.RawMessage, len(sent))
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		p, value := t.Param(name), sent[name]
		if p == nil {
			return nil, t.unknownArgument(name)
		}
		if string(value) == "null" || string(value) == `""` && !p.Required {
			continue
		}
		if other, twice := given[p.Name]; twice && !bytes.Equal(other, value) {
			return nil, Usagef("argument %q is given twice, under two names, with different values", p.Name)
		}
		given[p.Name] = value
	}
	return given, nil
}

// Param returns the parameter with a name or alias, or nil.
func (t *Tool) Param(name string) *Param {
	if i := slices.IndexFunc(t.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return &t.Params[i]
	}
	if i := slices.IndexFunc(Aliases, func(a Alias) bool { return a.Name == name }); i >= 0 {
		return t.Param(Aliases[i].For)
	}
	return nil
}

func (t *Tool) unknownArgument(name string) error {
	names := make([]string, len(t.Params))
	for i, p := range t.Params {
		names[i] = p.Name
	}
	best, _ := nearest.Name(name, names)
	return Usagef("%s has no argument %q; the nearest is %q. It takes: %s",
		t.Name, terms.Clip(name, 80), best, strings.Join(names, ", "))
}

// set stores a JSON value in a field. Models often send any value as a string, so those are read again.
func (p *Param) set(field reflect.Value, value json.RawMessage) error {
	text := string(value)
	quoted := json.Unmarshal(value, &text) == nil
	mismatch := func() error {
		return fmt.Errorf("want a value of type %s, not %s", p.Type, terms.Clip(string(value), 80))
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch p.Type {
	case "string":
		if value[0] == '[' || value[0] == '{' {
			return mismatch()
		}
		field.SetString(text)
		return p.checkEnum(field)
	case "boolean":
		truth, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return mismatch()
		}
		field.SetBool(truth)
		return nil
	case "integer":
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || number != math.Trunc(number) {
			return mismatch()
		}
		return p.setInteger(field, number)
	}
	if quoted && p.itemType == "string" && !strings.HasPrefix(strings.TrimSpace(text), "[") {
		for item := range strings.SplitSeq(text, ",") {
			field.Set(reflect.Append(field, reflect.ValueOf(strings.TrimSpace(item))))
		}
	} else if err := decodeStrictly(text, field.Addr().Interface()); err != nil {
		return fmt.Errorf("%w: %w", mismatch(), err)
	}
	for i := 0; p.itemType == "string" && i < field.Len(); i++ {
		if err := p.checkEnum(field.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// decodeStrictly keeps numbers in free-form objects as [json.Number], so large integers stay exact.
func decodeStrictly(text string, into any) error {
	if !json.Valid([]byte(text)) {
		return errors.New("it is not JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	return decoder.Decode(into)
}

func (p *Param) setInteger(field reflect.Value, number float64) error {
	highest := p.Max
	if highest == 0 {
		highest = math.MaxInt32
	}
	if number < float64(p.Min) || number > float64(highest) {
		return fmt.Errorf("must be from %d to %d, not %.0f", p.Min, highest, number)
	}
	field.SetInt(int64(number))
	return nil
}

// checkEnum gives a value the letter case of the list that it must be in.
func (p *Param) checkEnum(field reflect.Value) error {
	if p.Enum == nil {
		return nil
	}
	i := slices.IndexFunc(p.Enum, func(allowed string) bool { return strings.EqualFold(allowed, field.String()) })
	if i < 0 {
		return fmt.Errorf("must be one of %s, not %q", strings.Join(p.Enum, ", "), terms.Clip(field.String(), 80))
	}
	field.SetString(p.Enum[i])
	return nil
}
