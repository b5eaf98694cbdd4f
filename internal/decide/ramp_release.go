package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Release is instances of one holding that no later month of the ramp needs.
type Release struct {
	Month string `json:"month"`
	Count int64  `json:"instance_count"`
	// HeldIndex is the holding's place in RampSpec.Held, from 0.
	HeldIndex int `json:"held_index"`
}

func (h Held) lastsUntil(end time.Time) bool { return h.Expires.IsZero() || !h.Expires.Before(end) }

// addReleases never gives back what a later month would have to buy again, since it may not be there to buy.
func (r *RampResult) addReleases(spec RampSpec) {
	r.Releases = []Release{}
	kept := spec
	kept.Held = slices.Clone(spec.Held)
	for month := range r.Schedule {
		monthEnd := spec.monthStart(month + 1)
		for _, i := range soonestFirst(spec.Held) {
			held := &kept.Held[i]
			isFree := held.CommittedUntil.Before(monthEnd)
			// What ends as its commitment does has nothing left to give back.
			freeFrom := slices.MaxFunc([]time.Time{spec.monthStart(month), held.CommittedUntil}, time.Time.Compare)
			if !isFree || !held.lastsUntil(freeFrom.Add(time.Second)) {
				continue
			}
			spare := r.neverNeeded(kept, *held, month)
			if spare > 0 {
				held.Count -= spare
				r.TotalRelease += spare
				r.Releases = append(r.Releases, Release{Month: r.Schedule[month].Month, Count: spare, HeldIndex: i})
			}
		}
	}
}

// soonestFirst orders the holdings by their ends, so that those that last are the ones kept.
func soonestFirst(all []Held) []int {
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	never := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(all[a].Expires, never).Compare(cmp.Or(all[b].Expires, never))
	})
	return order
}

// neverNeeded is how much of a holding is spare in every month that it has left.
func (r *RampResult) neverNeeded(kept RampSpec, held Held, fromMonth int) int64 {
	spare := held.Count
	for month := fromMonth; month < len(r.Schedule); month++ {
		end := kept.monthStart(month + 1)
		isLastMonth := !held.lastsUntil(end.Add(time.Second))
		if isLastMonth {
			end = held.Expires
		}
		spare = min(spare, kept.heldUntil(end)-r.Schedule[month].Needed)
		if isLastMonth {
			break
		}
	}
	return spare
}

func (r *RampResult) advice(spec RampSpec) string {
	var sentences []string
	for _, release := range r.Releases {
		when := "in " + release.Month
		until := spec.Held[release.HeldIndex].CommittedUntil
		if until.UTC().Format(monthLayout) == release.Month {
			when = "on " + until.UTC().Format(time.DateOnly) + ", when its commitment ends"
		}
		sentences = append(sentences, fmt.Sprintf(
			"Release %d x %s of held[%d] %s: no later month of the plan needs them.",
			release.Count, spec.InstanceType, release.HeldIndex, when))
	}

	first := r.Schedule[0]
	stillIdle := first.Idle
	for _, release := range r.Releases {
		if release.Month == first.Month {
			stillIdle -= release.Count
		}
	}
	if stillIdle > 0 {
		sentences = append(sentences, fmt.Sprintf(
			"In %s, %d stay idle, as they are still committed or a later month needs them: lend or share them.",
			first.Month, stillIdle))
	}
	firstToAdd := slices.IndexFunc(r.Schedule, func(month Month) bool { return month.NetNew > 0 })
	if firstToAdd >= 0 {
		sentences = append(sentences, fmt.Sprintf("Add %d x %s in all, the first of them for %s.",
			r.TotalNetNew, spec.InstanceType, r.Schedule[firstToAdd].Month))
	}
	if len(sentences) == 0 {
		return "What is held fits the plan: add nothing, and release nothing."
	}
	return strings.Join(sentences, " ")
}
