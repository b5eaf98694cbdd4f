package fill

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// instances is a count of any of some types. Either may be zero, for a value that is not known until apply.
func instances(count int, instanceTypes []string) string {
	return reservation.Instances(count, strings.Join(instanceTypes, " or "))
}

func typesOf(members []Member) []string {
	var instanceTypes []string
	for _, m := range members {
		instanceTypes = with(instanceTypes, m.InstanceType)
	}
	return instanceTypes
}

func (m Member) size() string {
	return fmt.Sprintf("%d x %s in %s", m.Held(), m.InstanceType, m.ZoneID)
}

func (m Member) gapCause() string {
	return fmt.Sprintf("The count of %s has changed. %s", m.ID(), m.Count.GapCause)
}

func (r Record) subject() string { return fmt.Sprintf("%s (%q)", r.ID, r.Asked.Name) }

// gapCause says why slots may be elsewhere.
func (r Record) gapCause() string {
	for _, m := range r.Members {
		if m.gap() != 0 {
			return m.gapCause()
		}
	}
	return r.EndedGapCause
}

// outsideChanges are sentences on what has plainly changed the count since the last apply, each after a space.
func (r Record) outsideChanges() string {
	var text strings.Builder
	for _, loss := range r.Losses {
		text.WriteString(" " + loss)
	}
	for _, m := range r.Members {
		if m.Count.Modified() != 0 {
			fmt.Fprintf(&text, " %s was modified outside Terraform, from %d to %d.", m.ID(), m.Count.Expected, m.Held())
		}
	}
	return text.String()
}

// whereInWords names the zones in which a fill with these members may ask.
func (s Spec) whereInWords(members []Member) string {
	var zones []string
	for _, p := range s.openPlaces(members) {
		zones = with(zones, p.zone)
	}
	where := cmp.Or(strings.Join(zones, ", "), s.Region)
	if s.SingleZone && len(zones) > 1 {
		return "one of " + where
	}
	return where
}
