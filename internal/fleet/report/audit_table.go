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

// AuditTable writes an audit for a terminal. The total is last, where a long report leaves the reader.
func AuditTable(w io.Writer, audit fleet.AuditReport) error {
	var out strings.Builder
	out.WriteString(findingsAsText(audit))
	quotas := quotaTable(audit)
	if len(quotas.Rows) > 0 {
		out.WriteString(quotas.asText())
	}
	fmt.Fprintln(&out)
	for _, note := range auditNotes(audit) {
		fmt.Fprintln(&out, words.OneLine(note))
	}
	for _, t := range totalTables(audit) {
		out.WriteString(t.asText())
	}
	fmt.Fprintf(&out, "\n%s\n", summary(audit))
	_, err := io.WriteString(w, out.String())
	return err
}

func findingsAsText(audit fleet.AuditReport) string {
	ranked := entries(audit)
	if len(ranked) == 0 {
		return nothingFound(audit) + "\n"
	}
	var rows [][]string
	for _, e := range ranked {
		rows = append(rows, e.cells(audit))
	}
	head, lines := aligned(findingColumns(audit), rows)
	var out strings.Builder
	out.WriteString(head)
	for i, e := range ranked {
		out.WriteString(lines[i])
		fmt.Fprintf(&out, "    %s\n", words.OneLine(e.message()))
		fmt.Fprintf(&out, "    Fix: %s\n", words.OneLine(e.findings[0].Remedy))
		fmt.Fprintf(&out, "    Verify: %s\n", words.OneLine(e.findings[0].Verify))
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
