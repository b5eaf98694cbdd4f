package adopt

import (
	"regexp"
	"slices"
	"strings"
)

// The gate holds a waiver against everything at its address, in all the plans that it matches.
// So a second reservation at that address, in another account, would make it lapse for both.

// Waived has the IDs of the reservations that earlier waivers are for, by their label.
type Waived map[labelled][]string

var idInReason = regexp.MustCompile(`\b(cr|fill)-[0-9a-f]+\b`)

// ReadWaived finds the waivers in a file that could match the plan with this path, which may be empty.
// It refuses a file that Waivers would not add to, such as the reviewers' own settings.
func ReadWaived(earlier []byte, plan string) (Waived, error) {
	_, waivers, err := parseWaivers(earlier)
	if err != nil {
		return nil, err
	}
	waived := Waived{}
	for _, waiver := range waivers.Content {
		address, itsPlan := valueAt(waiver, "address").Value, ""
		if colon := strings.LastIndex(address, ":"); colon >= 0 {
			itsPlan, address = address[:colon], address[colon+1:]
		}
		id := idInReason.FindString(valueAt(waiver, "reason").Value)
		inAnotherPlan := plan != "" && itsPlan != "" && plan != itsPlan
		if id == "" || inAnotherPlan {
			continue
		}
		resourceType, label, _ := strings.Cut(address, ".")
		at := labelled{labelFamily(resourceType), label}
		waived[at] = append(waived[at], id)
	}
	return waived, nil
}

// forAnother reports whether a label is waived, and not for this reservation.
func (w Waived) forAnother(at labelled, id string) bool {
	return len(w[at]) > 0 && !slices.Contains(w[at], id)
}
