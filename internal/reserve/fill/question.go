package fill

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Question is all that a decision about a fill goes by. Its fields mean what those of reservation.Question do.
type Question struct {
	Want *Wanted
	Have *Record

	Replacing, Refreshed, ProtectInUse bool
	NameHolder                         string
	Now                                time.Time
	// OwnTags picks out of a reservation's tags those that this configuration manages.
	OwnTags func(map[string]string) map[string]string
}

// Wanted is a fill as it is configured.
type Wanted struct {
	Spec
	// Unknown names the arguments that are not known until apply.
	Unknown      []string
	FixedChanges []reservation.FixedChange
	AllowReplace bool
	// KeepTrying is for how long an apply goes on asking for what is missing.
	KeepTrying time.Duration
}

// countArguments are those that settle what a fill holds.
var countArguments = []string{
	"instance_count", "min_count", "instance_types", "availability_zones", "availability_zone_ids", "single_zone",
}

// unknownCountArguments are those among them that are not known until apply.
func (w Wanted) unknownCountArguments() []string {
	return slices.DeleteFunc(slices.Clone(countArguments), func(name string) bool {
		return !slices.Contains(w.Unknown, name)
	})
}

// Purchase is the fill's first ask, by which a replacement is checked before the old one is cancelled.
func (w Wanted) Purchase() reservation.Purchase { return w.whole().Purchase }

func (w Wanted) whole() *reservation.Wanted {
	var first place
	if places := w.places(); len(places) > 0 {
		first = places[0]
	}
	request := w.request(first, w.Count)
	whole := &reservation.Wanted{
		Terms: w.terms(), FixedChanges: w.FixedChanges, AllowReplace: w.AllowReplace,
		Purchase: reservation.Purchase{Region: w.Region, Request: &request},
	}
	whole.NoteUnknown(w.Unknown)
	return whole
}

// whole puts the question as if the fill were one reservation, for the rules that all purchases share.
func (q Question) whole() reservation.Question {
	whole := reservation.Question{
		Kind: reservation.Fill, Replacing: q.Replacing, Refreshed: q.Refreshed,
		ProtectInUse: q.ProtectInUse, NameHolder: q.NameHolder, Now: q.Now,
	}
	if q.Want != nil {
		whole.Want = q.Want.whole()
	}
	if q.Have != nil {
		whole.Have = q.Holding()
	}
	return whole
}

// Holding is the fill in the state, as one reservation.
func (q Question) Holding() *reservation.Holding {
	have := *q.Have
	goal := have.Asked
	if q.Want != nil {
		goal = q.Want.Spec
	}
	terms := have.TermsAgainst(goal, q.OwnTags)
	instanceTypes := typesOf(have.Members)
	if len(instanceTypes) == 0 {
		instanceTypes = have.Asked.InstanceTypes
	}
	holding := &reservation.Holding{Terms: terms}
	holding.Asked = reservation.Asked{Count: have.Asked.Count, Name: have.Asked.Name, End: have.Asked.End}
	holding.Expected, holding.Unread = have.Held(), have.Unread
	holding.Seen = reservation.Standing{
		ID: have.ID, Name: have.Asked.Name, Owner: have.Owner, Region: have.Asked.Region,
		Kind: reservation.Fill, State: reservation.Active, InstanceType: strings.Join(instanceTypes, " or "),
		Match: terms.Match, End: terms.End, Held: have.Held(), Used: have.used(),
	}
	if have.Ending != "" {
		holding.Seen.State = have.Ending
	}
	return holding
}

// TermsAgainst is the fill's name, match criteria, end and tags. Where its reservations disagree, it gives the value
// that differs from the goal, so that a change to any one of them shows.
func (r Record) TermsAgainst(goal Spec, ownTags func(map[string]string) map[string]string) reservation.Terms {
	if len(r.Members) == 0 || r.Unread {
		return r.Asked.terms()
	}
	terms := goal.terms()
	terms.Count = r.Asked.Count
	for _, m := range r.Members {
		seen := m.Count.Seen
		if seen.Name != goal.Name {
			terms.Name = seen.Name
		}
		if seen.Match != goal.Match {
			terms.Match = seen.Match
		}
		// Of several ends the latest counts, so that bringing any of them forward is seen.
		firstOtherEnd := reservation.SameTime(terms.End, goal.End)
		if !reservation.SameTime(seen.End, goal.End) && (firstOtherEnd || reservation.EndsLater(seen.End, terms.End)) {
			terms.End = seen.End
		}
		if tags := ownTags(m.Tags); !maps.Equal(tags, goal.Tags) {
			terms.Tags = tags
		}
	}
	return terms
}
