package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// MaxBytes is the most that the gate reads of a settings file.
const MaxBytes = 16 << 20

// file is the settings as they were read, with the edits that are to be made.
type file struct {
	text *text
	// The nodes are nil from where the file stops short: it may have no floors, or nothing at all.
	top, capacityKey, capacity, floorsKey, list *yaml.Node

	floors   []entry
	evidence evidence

	// setIn has the fields to set, by the index of their floor.
	setIn map[int][]field
	added [][]field
}

func parse(source []byte) (*file, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("it is over the limit of %d bytes for settings", MaxBytes)
	}
	if !utf8.Valid(source) {
		return nil, errors.New("it is not UTF-8: save it as UTF-8")
	}
	top, err := onlyDocument(source)
	if err != nil {
		return nil, err
	}
	f := &file{text: newText(source), top: top, setIn: map[int][]field{}}
	if top == nil {
		return f, nil
	}
	f.capacityKey, f.capacity = lookup(top, "capacity")
	if f.capacity == nil {
		return nil, errors.New(`it has no "capacity" key at its top, so it is not the gate's settings: check the path`)
	}
	f.floorsKey, f.list = lookup(f.capacity, "floors")

	var values struct {
		Capacity struct {
			Floors   []entry  `yaml:"floors"`
			Evidence evidence `yaml:"evidence"`
		} `yaml:"capacity"`
	}
	// Decoding all of it refuses a key that is given twice, and an alias that loops or multiplies without end.
	err = cmp.Or(top.Decode(new(any)), top.Decode(&values))
	if err != nil {
		return nil, fmt.Errorf("correct it first: %w", err)
	}
	f.floors = values.Capacity.Floors
	f.evidence = values.Capacity.Evidence
	return f, f.checkFloors()
}

// checkFloors makes sure that each floor has a place of its own in the text.
func (f *file) checkFloors() error {
	if f.list == nil && len(f.floors) == 0 {
		return nil
	}
	if f.list == nil || f.list.Kind == yaml.AliasNode {
		return errors.New("its floors come from a YAML alias: write them under capacity.floors")
	}
	for _, item := range f.list.Content {
		_, floor := lookup(item, "floor")
		if floor == nil {
			return fmt.Errorf("the entry on line %d has no floor of its own: give it one, such as floor: 0", item.Line)
		}
	}
	return nil
}

// onlyDocument returns nil for a file that is empty, or has only comments.
func onlyDocument(source []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	var top *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, fmt.Errorf("it is not valid YAML, so correct it first: %w", err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case top != nil:
			return nil, errors.New("it has several YAML documents: remove the --- between them, and merge them")
		default:
			top = document.Content[0]
		}
	}
}

// lookup returns nils if the node is not a map, or lacks the key.
func lookup(node *yaml.Node, name string) (key, value *yaml.Node) {
	if node.Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// edited makes the edits, and returns the text only if it says just what they meant.
func (f *file) edited() ([]byte, error) {
	for index, fields := range f.setIn {
		f.writeFields(f.list.Content[index], fields)
	}
	if len(f.added) > 0 {
		f.writeAdded()
	}
	updated := f.text.edited()
	if len(updated) > MaxBytes {
		return nil, fmt.Errorf("it would grow past the limit of %d bytes: measure fewer pools", MaxBytes)
	}
	if !f.isMeantBy(updated) {
		return nil, errors.New("its floors cannot be changed without changing something else. " +
			"Look for a YAML anchor that they share with another setting, or a value that spans lines")
	}
	return updated, nil
}
