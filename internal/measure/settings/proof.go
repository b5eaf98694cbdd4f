package settings

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// values is a document as a flat map, from the path of each scalar to its value. Aliases are followed.
type values map[string]string

// isMeantBy reports whether a text has the file's old values, with the fields that were set and added, and no others.
func (f *file) isMeantBy(updated []byte) bool {
	top, err := onlyDocument(updated)
	if err != nil {
		return false
	}
	want := values{}
	want.add("", f.top)
	for index, fields := range f.setIn {
		want.setFloor(index, fields)
	}
	for i, fields := range f.added {
		want.setFloor(len(f.floors)+i, fields)
	}
	got := values{}
	got.add("", top)
	return maps.Equal(got, want)
}

func (v values) setFloor(index int, fields []field) {
	for _, field := range fields {
		// A field's value is JSON, which is valid YAML.
		value, _ := onlyDocument([]byte(field.value))
		v.add(fmt.Sprintf(`."capacity"."floors"[%d].%q`, index, field.key), value)
	}
}

// add leaves out nulls and empty lists, which mean the same as nothing. Decoding has refused an alias that loops.
func (v values) add(path string, node *yaml.Node) {
	switch {
	case node == nil || isNull(node):
	case node.Kind == yaml.AliasNode:
		v.add(path, node.Alias)
	case node.Kind == yaml.MappingNode:
		v.addMap(path, node)
	case node.Kind == yaml.SequenceNode:
		for i, item := range node.Content {
			v.add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		v[path] = node.ShortTag() + " " + node.Value
	}
}

// addMap takes merged keys first, so that the map's own replace them.
func (v values) addMap(path string, node *yaml.Node) {
	_, merged := lookup(node, "<<")
	sources := []*yaml.Node{merged}
	if merged != nil && merged.Kind == yaml.SequenceNode {
		sources = merged.Content
	}
	for _, source := range slices.Backward(sources) {
		v.add(path, source)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value != "<<" {
			v.add(fmt.Sprintf("%s.%q", path, pair[0].Value), pair[1])
		}
	}
}
