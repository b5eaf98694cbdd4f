package reservation

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// NamePattern is what a name must match.
// The name goes into an EC2 filter and a suggested shell command, so it has no wildcard, comma or quote.
var NamePattern = regexp.MustCompile(`^[\pL\pN_]([\pL\pN_ .:/=+@-]{0,198}[\pL\pN_.:/=+@-])?$`)

var (
	apostrophes = strings.NewReplacer("'", "", "’", "")
	notInName   = regexp.MustCompile(`[^\pL\pN_.:/=+@-]+`)
	// nameEdges is what cannot start a name, or reads badly at its end.
	nameEdges = regexp.MustCompile(`^[^\pL\pN_]+|[^\pL\pN_]+$`)
)

// longestStem leaves room in a name for an ID after it.
const longestStem = 100

// nameTags are the tags that people name things by, the likeliest first. Letter case does not matter.
var nameTags = []string{"name", "workload", "service", "application", "app", "project"}

// NameFromTags is the name that people know a resource by, in a form that matches NamePattern. It may be empty.
func NameFromTags(tags map[string]string) string { return firstTag(tags, nameTags...) }

func firstTag(tags map[string]string, keys ...string) string {
	for _, wanted := range keys {
		// The least key wins, so that Name comes before name on every run.
		var bestKey, best string
		for key, value := range tags {
			isBetter := strings.EqualFold(key, wanted) && (bestKey == "" || key < bestKey)
			if !isBetter {
				continue
			}
			name := asName(value)
			if name != "" {
				bestKey, best = key, name
			}
		}
		if best != "" {
			return best
		}
	}
	return ""
}

func asName(text string) string {
	// Terraform keeps text in this form, in which a letter and its accent are one.
	composed := norm.NFC.String(text)
	letters := []rune(notInName.ReplaceAllString(apostrophes.Replace(composed), " "))
	return nameEdges.ReplaceAllString(string(letters[:min(len(letters), longestStem)]), "")
}

// ShortID is the end of an ID or an ARN, which nearly always tells two alike apart.
func ShortID(id string) string { return id[max(0, len(id)-6):] }

// possibleNames are the names that a purchase could have, the best first.
func (r Reservation) possibleNames() []string {
	stem := cmp.Or(NameFromTags(r.Tags), asName(r.Name()))
	var names []string
	if stem != "" {
		names = append(names, stem)
	} else {
		stem = strings.TrimPrefix(firstTag(r.Tags, "team", "owner")+"-"+r.InstanceType, "-")
	}
	return append(names, stem+"-"+cmp.Or(r.Zone, r.ZoneID), stem+"-"+ShortID(r.ID), stem+"-"+r.ID)
}

// SuggestedName is a name for a purchase that is to be imported: its own if it has one, and otherwise one from its
// tags that no other purchase in the listing has or would get. It does not depend on the listing's order.
func (l Listing) SuggestedName(r Reservation) string {
	l.index = l.indexed()
	l.index.countNames.Do(func() { l.index.nameWanted = l.countPossibleNames() })
	if NamePattern.MatchString(r.Name()) && !l.anotherIsNamed(r, r.Name()) {
		return r.Name()
	}
	names := r.possibleNames()
	for _, name := range names {
		others := l.index.nameWanted[ownedName{r.Owner, name}]
		if l.isPurchase(r) {
			others--
		}
		if others <= 0 && !l.anotherIsNamed(r, name) {
			return name
		}
	}
	return names[len(names)-1]
}

// ownedName is a name within one account.
type ownedName struct{ owner, name string }

func (l Listing) countPossibleNames() map[ownedName]int {
	wanted := map[ownedName]int{}
	for _, r := range l.All {
		if !l.isPurchase(r) {
			continue
		}
		for _, name := range r.possibleNames() {
			wanted[ownedName{r.Owner, name}]++
		}
	}
	return wanted
}

// isPurchase is true of what is live, and no part of another reservation.
func (l Listing) isPurchase(r Reservation) bool {
	return r.State.Live() && r.Kind != Loan && !l.Find(r.SourceID()).State.Live()
}

func (l Listing) anotherIsNamed(r Reservation, name string) bool {
	for _, other := range l.index.byName[name] {
		if other.ID != r.ID && other.Owner == r.Owner && other.State.Live() {
			return true
		}
	}
	return false
}
