package settings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const byteOrderMark = "\ufeff"

// text is a file's bytes, with the replacements that are to be made in them. An offset is a count of bytes.
type text struct {
	source  string
	newline string
	// lineStarts has the offset of each line. YAML counts lines from 1.
	lineStarts   []int
	replacements []replacement
}

type replacement struct {
	from, to int
	with     string
}

// lineBreak is whatever the YAML library counts as the end of a line.
var lineBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")

func newText(source []byte) *text {
	t := &text{source: string(source), newline: cmp.Or(string(lineBreak.Find(source)), "\n")}
	t.lineStarts = []int{len(t.source) - len(strings.TrimPrefix(t.source, byteOrderMark))}
	for _, found := range lineBreak.FindAllIndex(source, -1) {
		t.lineStarts = append(t.lineStarts, found[1])
	}
	return t
}

// start is where a node begins. Its column counts characters.
func (t *text) start(node *yaml.Node) int {
	offset := t.lineStart(node.Line)
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(t.source[offset:])
		offset += size
	}
	return offset
}

// lineStart is the end of the text for a line that is past it.
func (t *text) lineStart(number int) int {
	if number > len(t.lineStarts) {
		return len(t.source)
	}
	return t.lineStarts[number-1]
}

func (t *text) line(number int) string { return t.source[t.lineStart(number):t.lineStart(number+1)] }

// scalar matches an anchor, and then a quoted value or a plain one, which may be a date with its time.
var scalar = regexp.MustCompile(`^(&\S+\s+)?(?:!\S+\s+)?` +
	`(?:"[^"]*"|'[^']*'|[^\s,\]}]+(?: +\d[\d:.]+(?: ?[Z+-][\d:]*)?)?)`)

// span is where a scalar's value is. Its anchor is outside the span.
func (t *text) span(node *yaml.Node) (from, to int) {
	from = t.start(node)
	found := scalar.FindStringSubmatch(t.source[from:])
	if found == nil || node.Value == "" && node.Style == 0 {
		return from, from
	}
	return from + len(found[1]), from + len(found[0])
}

func (t *text) replace(from, to int, with string) {
	t.replacements = append(t.replacements, replacement{from: from, to: to, with: with})
}

func (t *text) insert(at int, with string) { t.replace(at, at, with) }

// insertLines puts lines after the line of that number, each with that many spaces before it.
func (t *text) insertLines(after, indent int, lines []string) {
	var with strings.Builder
	at := t.lineStart(after + 1)
	endsInALine := at > t.lineStarts[len(t.lineStarts)-1]
	for _, line := range lines {
		line = strings.Repeat(" ", indent) + line
		if endsInALine {
			with.WriteString(t.newline + line)
		} else {
			with.WriteString(line + t.newline)
		}
	}
	t.insert(at, with.String())
}

// edited keeps insertions at one place in the order in which they were asked for.
func (t *text) edited() []byte {
	slices.SortStableFunc(t.replacements, func(a, b replacement) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	copied := 0
	for _, r := range t.replacements {
		out.WriteString(t.source[copied:max(copied, r.from)])
		out.WriteString(r.with)
		copied = max(copied, r.to)
	}
	out.WriteString(t.source[copied:])
	return []byte(out.String())
}
