package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
)

// AuditMarkdown writes an audit for an issue or a wiki.
func AuditMarkdown(w io.Writer, audit fleet.AuditReport) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Capacity audit\n\n**%s**\n", markdown.Escape(summary(audit)))
	for _, s := range sections(audit) {
		fmt.Fprintf(&out, "\n### %s\n\n", s.name)
		if len(s.quotas) > 0 {
			fmt.Fprintln(&out, markdownTable(quotaColumns, s.quotas))
		}
		out.WriteString(s.findingsAsMarkdown())
		for _, note := range s.notes {
			fmt.Fprintf(&out, "\n%s\n", markdown.Escape(note))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (s section) findingsAsMarkdown() string {
	if len(s.findings) == 0 {
		return s.nothingFound() + "\n"
	}
	var rows [][]string
	var commands []string
	for _, finding := range s.findings {
		rows = append(rows, append(finding.cells(), finding.Message, finding.Remedy))
		commands = append(commands, finding.Verify)
	}
	columns := slices.Concat(findingColumns, []string{"What", "Fix"})
	return markdownTable(columns, rows) + "\nTo verify each, in order:\n\n" + markdown.CodeBlock("sh", commands)
}

func markdownTable(columns []string, rows [][]string) string {
	table := markdown.TableHead(columns...)
	for _, row := range rows {
		table += markdown.TableRow(escaped(row, markdown.Escape)...)
	}
	return table
}
