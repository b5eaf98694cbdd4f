package settings

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is one key of a floor. Its value is JSON, which YAML reads too and which keeps text as text.
type field struct{ key, value string }

func newField[T int | float64 | string | []string | map[string]float64](key string, value T) field {
	encoded, _ := json.Marshal(value)
	return field{key: key, value: string(encoded)}
}

// writeFields replaces the values that a floor has, and puts the others after its floor key.
func (f *file) writeFields(item *yaml.Node, fields []field) {
	var lacking []field
	for _, field := range fields {
		_, value := lookup(item, field.key)
		if value == nil {
			lacking = append(lacking, field)
			continue
		}
		from, to := f.text.span(value)
		if from == to {
			// The key has nothing after its colon.
			field.value = " " + field.value
		}
		f.text.replace(from, to, field.value)
	}
	if len(lacking) == 0 {
		return
	}
	floorKey, floor := lookup(item, "floor")
	if isFlow(item) {
		_, afterFloor := f.text.span(floor)
		f.text.insert(afterFloor, ", "+strings.Join(f.pairs(lacking), ", "))
		return
	}
	f.text.insertLines(floor.Line, floorKey.Column-1, f.pairs(lacking))
}

// writeAdded puts new floors at the end of the list, and first writes as much as the file lacks of the way there.
func (f *file) writeAdded() {
	const step = 2
	switch {
	case f.top == nil:
		lines := append([]string{"capacity:", "  floors:"}, indented(2*step, f.addedAsBlock())...)
		f.text.insertLines(len(f.text.lineStarts), 0, lines)
	case f.list != nil && len(f.list.Content) > 0:
		f.appendToList()
	case f.list != nil && isFlow(f.capacity):
		f.replaceEmpty(f.list, "["+f.addedAsFlow()+"]")
	case f.list != nil:
		f.replaceEmpty(f.list, "")
		f.text.insertLines(f.floorsKey.Line, f.floorsKey.Column-1+step, f.addedAsBlock())
	case len(f.capacity.Content) > 0 && isFlow(f.capacity):
		f.text.insert(f.text.start(f.capacity.Content[0]), f.floorsAsFlow()+", ")
	case len(f.capacity.Content) > 0:
		f.text.insertLines(f.capacityKey.Line, f.capacity.Content[0].Column-1, f.floorsAsBlock())
	case isFlow(f.top):
		f.replaceEmpty(f.capacity, "{"+f.floorsAsFlow()+"}")
	default:
		f.replaceEmpty(f.capacity, "")
		f.text.insertLines(f.capacityKey.Line, f.capacityKey.Column-1+step, f.floorsAsBlock())
	}
}

var emptyValue = regexp.MustCompile(`^(\[\s*\]|\{\s*\}|~|null|Null|NULL)?`)

// replaceEmpty takes the spaces before the value with it, so that none is left at the end of a line.
func (f *file) replaceEmpty(node *yaml.Node, with string) {
	start := f.text.start(node)
	end := start + len(emptyValue.FindString(f.text.source[start:]))
	afterColon := len(strings.TrimRight(f.text.source[:start], " "))
	if with != "" {
		with = " " + with
	}
	f.text.replace(afterColon, end, with)
}

func (f *file) appendToList() {
	last := f.list.Content[len(f.list.Content)-1]
	if isFlow(f.list) {
		f.text.insert(f.endOfFlowMap(last), ", "+f.addedAsFlow())
		return
	}
	dashIndent := indentOf(f.text.line(f.firstDashLine()))
	lines := f.addedAsBlock()
	if isFlow(last) {
		lines = nil
		for _, fields := range f.added {
			lines = append(lines, "- "+f.flowMap(fields))
		}
	}
	f.text.insertLines(f.lastLineOfItem(last, dashIndent), dashIndent, lines)
}

// firstDashLine is the list's own line, unless an anchor stands before the list.
func (f *file) firstDashLine() int {
	number := f.list.Content[0].Line
	for number > f.list.Line && !strings.HasPrefix(strings.TrimSpace(f.text.line(number)), "-") {
		number--
	}
	return number
}

// lastLineOfItem follows an item's lines, comments too, for as long as they are indented past its dash.
func (f *file) lastLineOfItem(item *yaml.Node, dashIndent int) int {
	last := item.Line
	for number := item.Line + 1; number <= len(f.text.lineStarts); number++ {
		line := f.text.line(number)
		content := strings.TrimSpace(line)
		switch {
		case content == "":
		case indentOf(line) > dashIndent, strings.HasPrefix(content, "}"):
			last = number
		case !strings.HasPrefix(content, "#"):
			return last
		}
	}
	return last
}

// flowToken matches what may hide a brace, and the braces themselves.
var flowToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|\s#.*|[{}]`)

// endOfFlowMap is the offset after the brace that closes a map.
func (f *file) endOfFlowMap(node *yaml.Node) int {
	start := f.text.start(node)
	depth := 0
	for _, found := range flowToken.FindAllStringIndex(f.text.source[start:], -1) {
		switch f.text.source[start+found[0]] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return start + found[1]
			}
		}
	}
	return start
}

func (f *file) floorsAsBlock() []string {
	return append([]string{"floors:"}, indented(2, f.addedAsBlock())...)
}

func (f *file) floorsAsFlow() string {
	return f.pairs([]field{{key: "floors", value: "[" + f.addedAsFlow() + "]"}})[0]
}

func (f *file) addedAsBlock() []string {
	var lines []string
	for _, fields := range f.added {
		pairs := f.pairs(fields)
		lines = append(lines, "- "+pairs[0])
		lines = append(lines, indented(2, pairs[1:])...)
	}
	return lines
}

func (f *file) addedAsFlow() string {
	var floors []string
	for _, fields := range f.added {
		floors = append(floors, f.flowMap(fields))
	}
	return strings.Join(floors, ", ")
}

func (f *file) flowMap(fields []field) string { return "{" + strings.Join(f.pairs(fields), ", ") + "}" }

// pairs quotes the keys where the file does, so that settings in JSON stay JSON.
func (f *file) pairs(fields []field) []string {
	format := "%s: %s"
	if f.capacityKey != nil && f.capacityKey.Style == yaml.DoubleQuotedStyle {
		format = "%q: %s"
	}
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, fmt.Sprintf(format, field.key, field.value))
	}
	return pairs
}

func indented(spaces int, lines []string) []string {
	var moved []string
	for _, line := range lines {
		moved = append(moved, strings.Repeat(" ", spaces)+line)
	}
	return moved
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
