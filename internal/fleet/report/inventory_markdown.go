package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
)

// InventoryMarkdown writes an inventory for an issue or a wiki.
func InventoryMarkdown(w io.Writer, inv inventory.Inventory) error {
	r := inventoryReport{inv}
	var out strings.Builder
	fmt.Fprintf(&out, "## Capacity inventory\n\n%s\n\n", r.scope())
	for _, f := range r.facts() {
		fmt.Fprintf(&out, "- %s: **%s** (%s)\n", f.Label, markdown.Escape(f.Figure), f.Detail)
	}
	if r.incomplete() != "" {
		fmt.Fprintf(&out, "\n**%s**\n", r.incomplete())
	}
	if len(r.Gaps) > 0 {
		t := table{Title: "Gaps", Columns: []column{textColumn("Gap"), textColumn("Reason"), textColumn("Fix")}}
		for _, note := range r.gapNotes() {
			t.add(note.What, note.Reason, note.Remedy)
		}
		out.WriteString(t.asMarkdown())
	}
	for _, t := range r.shortTables() {
		out.WriteString(t.asMarkdown())
	}
	for _, note := range r.notes() {
		fmt.Fprintf(&out, "\nNote: %s\n", markdown.Escape(note))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
