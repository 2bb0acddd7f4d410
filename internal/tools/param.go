package tools

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Param is one argument of a tool, read from the tags of a struct field:
//
//	arg:"limit"      the name, then any of these after commas:
//	                 required; more (a value above the default, or above the cap's lines, lifts the cap on text);
//	                 unlisted (a terse schema leaves it out)
//	help:"..."       for flags, the reference page and roomy schemas
//	default:"8"      as a caller would write it
//	enum:"a,b"       the values of a string or of a list's items, in any letter case
//	min:"1" max:"9"  bounds of an integer; the lower is 0 if left out
//	short:"i"        the one-letter flag
//
// A field is a string, bool, int, a pointer to one (nil if not given), a slice or a map.
// The fields of a struct without an arg tag count as the outer struct's.
type Param struct {
	Name     string
	Type     string // in JSON Schema
	Help     string
	Default  string
	Short    string
	Enum     []string
	Required bool
	Min, Max int // no upper bound if Max is zero

	itemType       string
	more, unlisted bool
	field          []int
}

// appendParams adds those of a struct, which outer leads to.
func appendParams(params []Param, t reflect.Type, outer []int) []Param {
	params = slices.Grow(params, t.NumField())
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clip(outer), i)
		tag, tagged := field.Tag.Lookup("arg")
		if !tagged {
			params = appendParams(params, field.Type, index)
			continue
		}
		words := strings.Split(tag, ",")
		p := Param{
			Name: words[0], Type: jsonType(field.Type), field: index,
			Help: field.Tag.Get("help"), Default: field.Tag.Get("default"), Short: field.Tag.Get("short"),
			Required: slices.Contains(words[1:], "required"), more: slices.Contains(words[1:], "more"), unlisted: slices.Contains(words[1:], "unlisted"),
		}
		p.Min, _ = strconv.Atoi(cmp.Or(field.Tag.Get("min"), "0"))
		p.Max, _ = strconv.Atoi(cmp.Or(field.Tag.Get("max"), "0"))
		if enum := field.Tag.Get("enum"); enum != "" {
			p.Enum = strings.Split(enum, ",")
		}
		if p.Type == "array" {
			p.itemType = jsonType(field.Type.Elem())
		}
		params = append(params, p)
	}
	return params
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return jsonType(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Slice:
		return "array"
	default:
		return "object"
	}
}

// Schema is the flat subset of JSON Schema that every MCP client accepts.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// Schema describes the tool's arguments. A terse one leaves out their help, and the values of format, which every tool would repeat.
func (t *Tool) Schema(terse bool) *Schema {
	object := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, p := range t.Params {
		if terse && p.unlisted {
			continue
		}
		property := &Schema{Type: p.Type, Enum: p.Enum}
		if p.Type == "array" {
			property.Items, property.Enum = &Schema{Type: p.itemType, Enum: p.Enum}, nil
		}
		if terse && p.Name == "format" {
			property.Enum = nil
		}
		if !terse {
			property.Description = p.Help
			if p.Default != "" {
				property.Description += " (default " + p.Default + ")"
			}
		}
		object.Properties[p.Name] = property
		if p.Required {
			object.Required = append(object.Required, p.Name)
		}
	}
	return object
}
