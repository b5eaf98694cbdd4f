package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
)

// AuditMarkdown writes an audit for an issue or a wiki.
func AuditMarkdown(w io.Writer, audit fleet.AuditReport) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Capacity audit\n\n**%s**\n", markdown.Escape(summary(audit)))
	for _, t := range totalTables(audit) {
		out.WriteString(t.asMarkdown())
	}
	out.WriteString(findingsAsMarkdown(audit))
	quotas := quotaTable(audit)
	if len(quotas.Rows) > 0 {
		out.WriteString(quotas.asMarkdown())
	}
	out.WriteString(table{Title: "Gaps and notes", Notes: auditNotes(audit)}.asMarkdown())
	_, err := io.WriteString(w, out.String())
	return err
}

func findingsAsMarkdown(audit fleet.AuditReport) string {
	t := table{Title: "Findings"}
	for _, name := range append(findingColumns(audit), "What", "Fix") {
		t.Columns = append(t.Columns, textColumn(name))
	}
	var commands []string
	for _, e := range entries(audit) {
		t.add(append(e.cells(audit), e.message(), e.findings[0].Remedy)...)
		commands = append(commands, e.findings[0].Verify)
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{nothingFound(audit)}
		return t.asMarkdown()
	}
	return t.asMarkdown() + "\nTo verify each, in order:\n\n" + markdown.CodeBlock("sh", commands)
}
