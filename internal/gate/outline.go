package gate

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// outline is where a plan's resources are in its text. Most of a large plan is types that no rule reads, and leaving
// those unparsed is what makes `capacity check` faster than conftest on one: see BenchmarkGate.
type outline struct {
	text []byte
	// lists are in the order of the text, and do not overlap.
	lists []resourceList
	// seen holds each type once, so that resources can share the string.
	seen    map[string]string
	decoder *jsontext.Decoder
}

// span is a range of the text.
type span struct{ start, end int }

type resourceList struct {
	// span is what is between the brackets.
	span
	resources []resource
	of        listOf
}

// listOf says which part of a plan a list is in.
type listOf int

const (
	// ofUnread is a part that no rule reads, so all of it is left out.
	ofUnread listOf = iota
	ofChanges
	ofState
	ofConfiguration
)

type resource struct {
	span
	// kind is its resource type. It is empty for a malformed one, which the rules must see in order to refuse it.
	kind string
}

func scanPlan(text []byte) (*outline, error) {
	o := &outline{text: text, seen: map[string]string{}, decoder: newDecoder(text)}
	err := o.members(func(name []byte) error {
		switch string(name) {
		case `"resource_changes"`:
			return o.list(ofChanges)
		case `"planned_values"`, `"resource_drift"`:
			return o.unread()
		case `"prior_state"`:
			return o.member(`"values"`, func() error { return o.member(`"root_module"`, o.storedModule) })
		case `"configuration"`:
			return o.member(`"root_module"`, o.configuredModule)
		}
		return o.skip()
	})
	if err == nil {
		_, err = o.decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return o, nil
		}
	}
	return nil, errors.Join(errors.New("it is not one JSON value"), err)
}

func (o *outline) storedModule() error {
	return o.members(func(name []byte) error {
		switch string(name) {
		case `"resources"`:
			return o.list(ofState)
		case `"child_modules"`:
			return o.items(o.storedModule)
		}
		return o.skip()
	})
}

func (o *outline) configuredModule() error {
	return o.members(func(name []byte) error {
		switch string(name) {
		case `"resources"`:
			return o.list(ofConfiguration)
		case `"module_calls"`:
			return o.members(func([]byte) error { return o.member(`"module"`, o.configuredModule) })
		}
		return o.skip()
	})
}

// unread notes a value whose contents no rule reads.
func (o *outline) unread() error {
	value, err := o.decoder.ReadValue()
	if value.Kind() == '{' || value.Kind() == '[' {
		inside := span{start: o.offset() - len(value) + 1, end: o.offset() - 1}
		o.lists = append(o.lists, resourceList{span: inside, of: ofUnread})
	}
	return err
}

func (o *outline) list(of listOf) error {
	list := resourceList{of: of}
	err := o.items(func() error {
		found, err := o.resource(of)
		list.resources = append(list.resources, found)
		return err
	})
	if len(list.resources) > 0 {
		first, last := list.resources[0], list.resources[len(list.resources)-1]
		list.span = span{start: first.start, end: last.end}
		o.lists = append(o.lists, list)
	}
	return err
}

func (o *outline) resource(of listOf) (found resource, err error) {
	before := o.offset()
	var hasAddress, hasMode, hasAction bool
	err = o.members(func(name []byte) error {
		if string(name) == `"change"` {
			hasAction = false
			return o.member(`"actions"`, func() error {
				actions, err := o.decoder.ReadValue()
				hasAction = actions.Kind() == '[' && actions[1:].Kind() == '"'
				return err
			})
		}
		value, err := o.decoder.ReadValue()
		switch string(name) {
		case `"address"`:
			hasAddress = value.Kind() == '"'
		case `"mode"`:
			hasMode = string(value) == `"managed"` || string(value) == `"data"`
		case `"type"`:
			found.kind = o.kind(value)
		}
		return err
	})
	isWellFormedChange := hasAddress && hasMode && hasAction
	if of == ofChanges && !isWellFormedChange {
		found.kind = ""
	}
	found.end = o.offset()
	// The decoder was still before the comma that leads to this one.
	found.start = found.end - len(bytes.TrimLeft(o.text[before:found.end], ", \t\r\n"))
	return found, err
}

func (o *outline) kind(value jsontext.Value) string {
	kind, known := o.seen[string(value)]
	if !known {
		unquoted, _ := jsontext.AppendUnquote(nil, value)
		kind = string(unquoted)
		o.seen[string(value)] = kind
	}
	return kind
}

func (o *outline) offset() int { return int(o.decoder.InputOffset()) }

func (o *outline) skip() error {
	_, err := o.decoder.ReadValue()
	return err
}

// members calls visit with each quoted name of an object, to read its value. It skips what is not an object.
func (o *outline) members(visit func(name []byte) error) error {
	return o.within('{', '}', func() error {
		name, err := o.decoder.ReadValue()
		if err != nil {
			return err
		}
		// The decoder's own slice is good only until its next read.
		name = o.text[o.offset()-len(name) : o.offset()]
		if bytes.IndexByte(name, '\\') >= 0 {
			name = name.Clone()
			_ = name.Canonicalize(jsontext.AllowInvalidUTF8(true))
		}
		return visit(name)
	})
}

func (o *outline) member(wanted string, visit func() error) error {
	return o.members(func(name []byte) error {
		if string(name) == wanted {
			return visit()
		}
		return o.skip()
	})
}

func (o *outline) items(visit func() error) error { return o.within('[', ']', visit) }

func (o *outline) within(open, closing jsontext.Kind, visit func() error) error {
	if o.decoder.PeekKind() != open {
		return o.skip()
	}
	_, err := o.decoder.ReadToken()
	for err == nil && o.decoder.PeekKind() != closing {
		err = visit()
	}
	if err == nil {
		_, err = o.decoder.ReadToken()
	}
	return err
}

func (o *outline) types() ast.Value {
	types := ast.NewSet()
	for _, kind := range o.seen {
		types.Add(ast.StringTerm(kind))
	}
	return types
}

// prune returns the plan without the resources of other types.
// It saves a copy by writing over the text that it has read, so the outline is of no use afterwards.
func (o *outline) prune(types []string) []byte {
	kept := o.text[:0]
	from := 0
	for _, list := range o.lists {
		kept = append(kept, o.text[from:list.start]...)
		separator := ""
		for _, r := range list.resources {
			text := o.text[r.start:r.end]
			if isNeeded(r.kind, text, list.of, types) {
				kept = append(kept, separator...)
				kept = append(kept, text...)
				separator = ","
			}
		}
		from = list.end
	}
	return append(kept, o.text[from:]...)
}

func isNeeded(kind string, text []byte, of listOf, types []string) bool {
	isMalformed := kind == ""
	if isMalformed || slices.Contains(types, kind) {
		return true
	}
	// A block of any type may refer to a reservation, which shows that something uses it.
	isMentioned := func(other string) bool { return bytes.Contains(text, []byte(other)) }
	return of == ofConfiguration && slices.ContainsFunc(types, isMentioned)
}
