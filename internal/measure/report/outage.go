package report

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// What is to be pasted starts at the margin, so that it can be copied as it is.
const outageLayout = `The floor is set by %s (%s). Without those hours it is %s.
If an outage was the cause and not a lack of demand, paste these and write the cause in place of %q.

The author, in capacity_floor:
%s

Or on the command line:
%s

The reviewers, in their settings:
%s
`

// outage says how to leave out the dips that set the floor. The measurement must have a suggestion.
func outage(m measure.Measurement) string {
	s := m.SuggestedExclusion
	return fmt.Sprintf(outageLayout,
		words.Count(len(s.Periods), "short dip"), words.Count(s.Hours, "hour"),
		Quantity(s.Floor, m.Unit, s.FloorInstances), measure.ReasonPlaceholder,
		s.HCL, s.Flags, s.Settings)
}
