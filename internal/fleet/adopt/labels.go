package adopt

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A label is the second half of an address, as in capacity_reservation.serving.
// Labels are chosen among all that the account holds, adopted or not, so that no filter changes one.

// labels are by ARN, or by a fill's ID.
type labels map[string]string

// labelled is a label within the types that share theirs.
type labelled struct{ family, label string }

// labelFamily puts purchases and topologies together, since a topology takes its source's label.
func labelFamily(resourceType string) string {
	switch resourceType {
	case reservationType, futureType, blockType, fillType, topologyType:
		return reservationType
	}
	return resourceType
}

// candidate is a resource with the labels that it could have, the best first.
type candidate struct {
	arn, id string
	choices []labelled
}

func newCandidate(resourceType, arn, region, name, fallback string) candidate {
	stem := cmp.Or(asLabel(name), asLabel(fallback))
	if unicode.IsDigit(rune(stem[0])) {
		stem = nouns[resourceType] + "_" + stem
	}
	id := arn[strings.LastIndex(arn, "/")+1:]
	c := candidate{arn: arn, id: id}
	for _, suffix := range []string{"", region, reservation.ShortID(id), region + "_" + id} {
		c.choices = append(c.choices, labelled{labelFamily(resourceType), asLabel(stem + "_" + suffix)})
	}
	return c
}

func (r *region) candidates() []candidate {
	var all []candidate
	for _, held := range r.reservations {
		if held.Owner != r.account || !held.State.Live() || r.isSlice(held) || r.isInFill(held) {
			continue
		}
		name := r.listing.SuggestedName(held)
		if held.Kind == reservation.Loan {
			name = cmp.Or(reservation.NameFromTags(held.Tags), r.nameOfLender(held))
		}
		fallback := held.InstanceType + " " + held.Zone
		all = append(all, newCandidate(resourceTypes[held.Kind], held.ARN, r.name, name, fallback))
	}
	for _, f := range r.fills() {
		all = append(all, newCandidate(fillType, f.id, r.name, r.nameOfFill(f), f.members[0].InstanceType+" fill"))
	}
	for _, share := range r.shares {
		all = append(all, newCandidate(shareType, share.ARN, r.name, share.Name, nouns[shareType]))
	}
	for _, held := range r.groups {
		all = append(all, newCandidate(groupType, held.ARN, r.name, held.Name, nouns[groupType]))
	}
	return all
}

func (r *region) nameOfLender(loan reservation.Reservation) string {
	lender := r.listing.Find(loan.LenderID)
	return cmp.Or(lender.Tags[reservation.TagSlice], r.listing.SuggestedName(lender))
}

// chooseLabels gives each resource the first label that no other could have. Two alike both get a suffix.
func chooseLabels(regions []*region, spec Spec) labels {
	var candidates []candidate
	for _, r := range regions {
		candidates = append(candidates, r.candidates()...)
	}
	wanted := map[labelled]int{}
	for _, c := range candidates {
		for _, choice := range c.choices {
			wanted[choice]++
		}
	}
	taken := map[labelled]bool{}
	chosen := labels{}
	for _, c := range candidates {
		isTaken := func(choice labelled) bool {
			inFolder := spec.Into != nil && spec.Into.labels[choice]
			return taken[choice] || inFolder || spec.Waived.forAnother(choice, c.id)
		}
		best := c.choices[len(c.choices)-1]
		for _, choice := range c.choices {
			if wanted[choice] == 1 && !isTaken(choice) {
				best = choice
				break
			}
		}
		// Even two IDs can give one label, as the groups a.b and a-b do.
		for isTaken(best) {
			best.label += "_"
		}
		taken[best] = true
		chosen[c.arn] = best.label
	}
	return chosen
}

var (
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
	// plainLetters are for the letters that have no accent to drop.
	plainLetters = strings.NewReplacer(
		"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "þ", "th")
)

// asLabel keeps to what can be typed anywhere: lower-case ASCII letters, digits and underscores. It may be empty.
func asLabel(name string) string {
	dropAccents := transform.Chain(norm.NFKD, runes.Remove(runes.In(unicode.Mn)))
	// Neither step can fail.
	plain, _, _ := transform.String(dropAccents, name)
	plain = plainLetters.Replace(strings.ToLower(plain))
	return strings.Trim(notInLabel.ReplaceAllString(plain, "_"), "_")
}
