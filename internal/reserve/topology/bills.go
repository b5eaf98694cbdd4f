package topology

import (
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// warnOfBills finds the slices whose idle slots a consumer stops paying for: they end, or it loses their share.
func (d *Decision) warnOfBills(q Question) {
	for _, name := range slices.Sorted(maps.Keys(q.Record.Slices)) {
		slice := q.Record.Slices[name]
		if slice.Payer == "" {
			continue
		}
		want, configured := q.Want.Slices[name]
		ends := want.Count == 0 && !q.CountsUnknown
		if ends {
			d.Warn("", sharing.TakesBillBack(slice.ID, slice.Payer),
				"The slice %q ends, and its bill does not go with its slots. "+
					"The owner pays for those that are idle, until a consumer accepts a request for where they go.", name)
			continue
		}
		change := sharing.AccessChange{
			Before: q.Have.Slices[name].ShareWith, After: want.ShareWith, Unknown: want.SharesUnknown || !configured,
		}
		if notice := change.BillNotice(slice.ID, slice.Payer); notice != nil {
			d.Warnings = append(d.Warnings, notice)
		}
	}
}
