package adopt

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Filter chooses what to adopt. Each field that is set must match, by any one of its values.
type Filter struct {
	// IDs are reservations' IDs or ARNs, and the names or ARNs of shares and groups.
	IDs []string
	// Tags are each KEY, or KEY=VALUE. Every key must match, by any one of its values.
	Tags          []string
	InstanceTypes []string
	Kinds         []reservation.Kind
}

// KindCalled finds a kind of purchase by its name, in any letter case.
func KindCalled(name string) (kind reservation.Kind, isKind bool) {
	kind = reservation.Kind(strings.ToLower(name))
	return kind, slices.Contains([]reservation.Kind{reservation.Immediate, reservation.Future, reservation.Block}, kind)
}

// choosesPurchase takes the IDs of its slices and loans too, since those can only be adopted with it.
func (f Filter) choosesPurchase(r reservation.Reservation, ids []string) bool {
	typeMatches := len(f.InstanceTypes) == 0 || slices.Contains(f.InstanceTypes, r.InstanceType)
	kindMatches := len(f.Kinds) == 0 || slices.Contains(f.Kinds, r.Kind)
	return typeMatches && kindMatches && f.matchesIDs(ids) && f.matchesTags(r.Tags)
}

// choosesItself is for a share or a group, which has no type or kind, and so is chosen only by name or by tag.
func (f Filter) choosesItself(ids []string, tags map[string]string) bool {
	isNamed := len(f.IDs) > 0
	onlyByTag := len(f.InstanceTypes)+len(f.Kinds) == 0
	return (isNamed || onlyByTag) && f.matchesIDs(ids) && f.matchesTags(tags)
}

func (f Filter) matchesIDs(ids []string) bool { return len(f.IDs) == 0 || overlap(f.IDs, ids) }

func (f Filter) matchesTags(tags map[string]string) bool {
	matched := map[string]bool{}
	for _, wanted := range f.Tags {
		key, value, hasValue := strings.Cut(norm.NFC.String(wanted), "=")
		actual, isTagged := tags[key]
		matches := isTagged && (!hasValue || actual == value)
		matched[key] = matched[key] || matches
	}
	for _, matches := range matched {
		if !matches {
			return false
		}
	}
	return true
}

func overlap(these, those []string) bool {
	return slices.ContainsFunc(these, func(one string) bool { return slices.Contains(those, one) })
}
