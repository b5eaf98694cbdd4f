package inventory

import (
	"cmp"
	"slices"
)

// inFamilyOrder sorts by account, region and ID, and then moves each slice and loan to just after its source.
func inFamilyOrder(holdings []Holding) []Holding {
	slices.SortFunc(holdings, func(a, b Holding) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Region, b.Region), cmp.Compare(a.ID, b.ID))
	})
	listed := map[string]bool{}
	parts := map[string][]Holding{}
	for _, h := range holdings {
		listed[h.ID] = true
		parts[h.SourceID] = append(parts[h.SourceID], h)
	}

	ordered := make([]Holding, 0, len(holdings))
	placed := map[string]bool{}
	var place func(Holding)
	place = func(h Holding) {
		if placed[h.ID] {
			return
		}
		placed[h.ID] = true
		ordered = append(ordered, h)
		for _, part := range parts[h.ID] {
			place(part)
		}
	}
	for _, h := range holdings {
		if !listed[h.SourceID] {
			place(h)
		}
	}
	// Tags that were edited into a circle leave holdings with no first source.
	for _, h := range holdings {
		place(h)
	}
	return ordered
}
