package report

import (
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

//go:embed inventory.html
var inventoryPageSource string

var inventoryPageTemplate = template.Must(
	template.New("inventory").Funcs(template.FuncMap{"text": words.OneLine}).Parse(inventoryPageSource))

type inventoryPage struct {
	Scope, Incomplete string
	Facts             []fact
	Gaps              []gapNote
	Timelines         []timeline
	Tables            []table
	Notes             []string
}

// InventoryHTML writes one page that has every holding, runs no script and loads nothing.
func InventoryHTML(w io.Writer, inv inventory.Inventory) error {
	r := inventoryReport{inv}
	return inventoryPageTemplate.Execute(w, inventoryPage{
		Scope:      r.scope(),
		Incomplete: r.incomplete(),
		Facts:      r.facts(),
		Gaps:       r.gapNotes(),
		Timelines:  r.timelines(),
		Tables: []table{
			r.groupTable(), r.payerTable(), r.dateTable(),
			r.withTags(r.reservationTable()), r.withTags(r.discountTable()),
		},
		Notes: r.notes(),
	})
}

// withTags adds a column to a table whose rows begin with an ID, so that a browser's search finds a team's holdings.
func (r inventoryReport) withTags(t table) table {
	tagsOf := map[string]string{}
	for _, h := range r.Holdings {
		var tags []string
		for _, key := range slices.Sorted(maps.Keys(h.Tags)) {
			isShownElsewhere := strings.HasPrefix(key, "capacity:") || (key == "Name" && h.Tags[key] == h.Name)
			if !isShownElsewhere {
				tags = append(tags, key+"="+h.Tags[key])
			}
		}
		tagsOf[h.ID] = strings.Join(tags, ", ")
	}
	t.Columns = append(t.Columns, detailColumn("Tags"))
	for i, row := range t.Rows {
		t.Rows[i].Cells = append(row.Cells, tagsOf[row.Cells[0]])
	}
	return t
}

// MainColumns is how many columns a row's details span on the page.
func (t table) MainColumns() int {
	return len(slices.DeleteFunc(slices.Clone(t.Columns), func(c column) bool { return c.IsDetail }))
}

// HasDetails is true if each row has a second line on the page.
func (t table) HasDetails() bool { return t.MainColumns() < len(t.Columns) }
