package report

import (
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// terminalWidth is the longest line of a table or a paragraph in a terminal.
const terminalWidth = 100

// table is rows of plain text, which each format escapes in its own way. Its fields are exported for the template.
type table struct {
	Title   string
	Columns []column
	Rows    []row
	// Notes say what is left out, or why there are no rows.
	Notes []string
}

type column struct {
	Name     string
	IsNumber bool
	// IsDetail moves it to a line beneath the row in a terminal, which has no room for it.
	IsDetail bool
}

type row struct {
	Cells []string
	// Depth is 1 for a slice or a loan under its source, and 2 for a loan under a slice.
	Depth int
}

func textColumn(name string) column   { return column{Name: name} }
func numberColumn(name string) column { return column{Name: name, IsNumber: true} }
func detailColumn(name string) column { return column{Name: name, IsDetail: true} }

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, row{Cells: cells}) }

// keepFirst leaves out the rows past a limit, and says which format has them.
func (t *table) keepFirst(limit int, format string) {
	more := len(t.Rows) - limit
	if more > 0 {
		t.Rows = t.Rows[:limit]
		t.Notes = append(t.Notes, fmt.Sprintf("Left out: %d more. --format %s has them all.", more, format))
	}
}

// markedCells shows by the first cell that a row belongs to the one above.
func (r row) markedCells() []string {
	cells := escaped(r.Cells, words.OneLine)
	if r.Depth > 0 {
		cells[0] = strings.Repeat("  ", r.Depth-1) + "└ " + cells[0]
	}
	return cells
}

func (t table) columnNames() []string {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

func (t table) asMarkdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n", markdown.Escape(t.Title))
	if len(t.Rows) > 0 {
		out.WriteString("\n" + markdown.TableHead(escaped(t.columnNames(), markdown.Escape)...))
	}
	for _, r := range t.Rows {
		out.WriteString(markdown.TableRow(escaped(r.markedCells(), markdown.Escape)...))
	}
	for _, note := range t.Notes {
		fmt.Fprintf(&out, "\n%s\n", markdown.Escape(note))
	}
	return out.String()
}

func (t table) asText() string {
	var out strings.Builder
	out.WriteString("\n" + paragraph("", t.Title))
	widths := t.widths()
	if len(t.Rows) > 0 {
		out.WriteString(t.line(t.columnNames(), widths))
	}
	for _, r := range t.Rows {
		out.WriteString(t.line(r.markedCells(), widths))
		out.WriteString(t.details(r))
	}
	for _, note := range t.Notes {
		out.WriteString(paragraph("", note))
	}
	return out.String()
}

const (
	gutter = "  "
	indent = "    "
)

// widths has 0 for a detail. It narrows the widest column of text until the table fits.
func (t table) widths() []int {
	widths := make([]int, len(t.Columns))
	for _, r := range append([]row{{Cells: t.columnNames()}}, t.Rows...) {
		for i, cell := range r.markedCells() {
			if !t.Columns[i].IsDetail {
				widths[i] = max(widths[i], min(words.Width(cell), terminalWidth))
			}
		}
	}
	total := -len(gutter)
	for _, width := range widths {
		if width > 0 {
			total += width + len(gutter)
		}
	}
	for ; total > terminalWidth; total-- {
		widest := 0
		for i, c := range t.Columns {
			if !c.IsNumber && widths[i] > widths[widest] {
				widest = i
			}
		}
		widths[widest]--
	}
	return widths
}

func (t table) line(cells []string, widths []int) string {
	var shown []string
	for i, c := range t.Columns {
		if c.IsDetail {
			continue
		}
		cell := words.Clip(words.OneLine(cells[i]), widths[i])
		padding := strings.Repeat(" ", max(0, widths[i]-words.Width(cell)))
		if c.IsNumber {
			shown = append(shown, padding+cell)
		} else {
			shown = append(shown, cell+padding)
		}
	}
	return strings.TrimRight(strings.Join(shown, gutter), " ") + "\n"
}

// details fills lines with whole details, so that a label stays beside its value.
func (t table) details(r row) string {
	var lines []string
	for i, c := range t.Columns {
		if !c.IsDetail || r.Cells[i] == "" {
			continue
		}
		detail := c.Name + ": " + words.OneLine(r.Cells[i]) + "."
		last := len(lines) - 1
		if last >= 0 && words.Width(indent+lines[last]+" "+detail) <= terminalWidth {
			lines[last] += " " + detail
		} else {
			lines = append(lines, detail)
		}
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(paragraph(indent, line))
	}
	return out.String()
}

// paragraph wraps text for a terminal, after a lead. Its later lines are indented.
func paragraph(lead, text string) string {
	lines := words.Wrap(text, terminalWidth-max(len(lead), len(indent)))
	return lead + strings.Join(lines, "\n"+indent) + "\n"
}

func escaped(cells []string, escape func(string) string) []string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = escape(cell)
	}
	return safe
}
