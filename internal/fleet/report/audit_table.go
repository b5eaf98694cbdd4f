package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// AuditTable writes an audit for a terminal.
func AuditTable(w io.Writer, audit fleet.AuditReport) error {
	var out strings.Builder
	for _, s := range sections(audit) {
		fmt.Fprintln(&out, strings.ToUpper(s.name))
		if len(s.quotas) > 0 {
			head, lines := aligned(quotaColumns, s.quotas)
			fmt.Fprintln(&out, head+strings.Join(lines, ""))
		}
		out.WriteString(s.findingsAsText())
		for _, note := range s.notes {
			fmt.Fprintln(&out, words.OneLine(note))
		}
		fmt.Fprintln(&out)
	}
	fmt.Fprintln(&out, summary(audit))
	_, err := io.WriteString(w, out.String())
	return err
}

func (s section) findingsAsText() string {
	if len(s.findings) == 0 {
		return s.nothingFound() + "\n"
	}
	var rows [][]string
	for _, finding := range s.findings {
		rows = append(rows, finding.cells())
	}
	head, lines := aligned(findingColumns, rows)
	var out strings.Builder
	out.WriteString(head)
	for i, finding := range s.findings {
		out.WriteString(lines[i])
		fmt.Fprintf(&out, "    %s\n", words.OneLine(finding.Message))
		fmt.Fprintf(&out, "    Fix: %s\n", words.OneLine(finding.Remedy))
		fmt.Fprintf(&out, "    Verify: %s\n", words.OneLine(finding.Verify))
	}
	return out.String()
}

// aligned returns the lines of a table, each with its line feed.
func aligned(columns []string, rows [][]string) (head string, lines []string) {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(columns, "\t"))
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(escaped(row, words.OneLine), "\t"))
	}
	// A write to a Builder cannot fail.
	_ = table.Flush()
	lines = slices.Collect(strings.Lines(out.String()))
	return lines[0], lines[1:]
}
