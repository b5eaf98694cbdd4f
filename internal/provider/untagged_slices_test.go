package provider_test

import (
	"fmt"
	"testing"
	"time"
)

// endsAt checks the end of every live reservation.
func (s story) endsAt(want time.Time) {
	s.t.Helper()
	for _, holding := range s.cloud.Live() {
		if !holding.End.Equal(want) {
			s.t.Fatalf("%s ends at %v, not %v", holding.ID, holding.End, want)
		}
	}
}

func TestASliceWithoutTagsTakesItsSourcesEnd(t *testing.T) {
	layout := teams(`a = { instance_count = 2 }`)
	// No refresh comes between the split and the loss of the tags, so the source has never heard of the slice.
	untagged := func(s story) string {
		s.apply(serving() + layout)
		slice := s.id("a")
		s.untag(slice)
		return slice
	}
	inNineDays := func(s story) (end time.Time, quoted string) {
		end = s.cloud.Now().AddDate(0, 0, 9).Truncate(time.Hour)
		return end, fmt.Sprintf("%q", end.Format(time.RFC3339))
	}
	stories{
		"the source gets an end": func(s story) {
			slice := untagged(s)
			end, quoted := inNineDays(s)
			s.says(s.apply(serving("end_date = "+quoted)+layout), "This moves the end of "+slice)
			s.endsAt(end)
			s.Settled()
		},
		"that end is not known until apply": func(s story) {
			slice := untagged(s)
			end, quoted := inNineDays(s)
			config := serving("end_date = terraform_data.late.output") + layout + unknown(1, quoted)
			s.says(s.apply(config), "The end of "+slice+" is not known until apply")
			s.endsAt(end)
			s.Settled()
		},
		"the slice was given an end outside": func(s story) {
			s.setEnd(untagged(s), 3)
			s.says(s.apply(serving()+layout), "is then billed until it is cancelled")
			s.endsAt(time.Time{})
			s.Settled()
		},
		"it is in use, and its source is protected": func(s story) {
			slice := untagged(s)
			s.cloud.Occupy(slice, 2)
			out := s.planRefuses(serving(s.endIn(9), "protect_in_use = true")+layout, slice+" is in use")
			s.says(out, "with 2 instances running", "protect_in_use is set")
		},
		"it comes into use after the plan": func(s story) {
			slice := untagged(s)
			s.plan(serving(s.endIn(9))+layout, "-out=plan")
			s.cloud.Occupy(slice, 2)
			s.Refuses(slice+" was empty, and now has 2 instances running", "apply", "plan")
			if end := s.cloud.Live()[1].End; !end.IsZero() {
				s.t.Errorf("the slice was given the end %v", end)
			}
		},
	}.onOneCLI(t)
}
