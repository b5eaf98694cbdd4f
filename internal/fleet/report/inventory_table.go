package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
)

// InventoryTable writes an inventory for a terminal.
func InventoryTable(w io.Writer, inv inventory.Inventory) error {
	r := inventoryReport{inv}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", r.scope())
	for _, f := range r.facts() {
		fmt.Fprintf(&out, "%-17s %13s  %s\n", f.Label, f.Figure, f.Detail)
	}
	if r.incomplete() != "" {
		out.WriteString("\n" + paragraph("", r.incomplete()))
	}
	for _, note := range r.gapNotes() {
		out.WriteString(paragraph("", note.What))
		out.WriteString(paragraph(indent, note.Reason))
		if note.Remedy != "" {
			out.WriteString(paragraph(indent, "Fix: "+note.Remedy))
		}
	}
	for _, t := range r.shortTables() {
		out.WriteString(t.asText())
	}
	for i, note := range r.notes() {
		if i == 0 {
			out.WriteString("\n")
		}
		out.WriteString(paragraph("", "Note: "+note))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
