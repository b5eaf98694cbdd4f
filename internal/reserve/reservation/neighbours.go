package reservation

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// AWS keeps no trace of a split or a move. Slots can go only to a neighbour: a reservation of the same shape,
// in the same account. So a count has plainly been modified only if no neighbour can have taken or given the slots.

// place is what two reservations must share for slots to pass between them.
type place struct{ owner, instanceType, platform, tenancy, zoneID, placementGroup, outpost string }

func (r Reservation) place() place {
	return place{r.Owner, r.InstanceType, r.Platform, r.Tenancy, r.ZoneID, r.PlacementGroup, r.Outpost}
}

// accountsForItself is true of a reservation that this provider bought, and whose tag says what it should hold.
// Its count is checked against that tag, so that ordinary applies do not change the fingerprint.
func (r Reservation) accountsForItself() bool {
	_, counted := parseCounts(r.Tags[TagCount])
	// One that has ended may show no count, and so hide slots that it took before the end.
	hidesCount := r.Kind == Immediate && !r.State.Live() && r.Total == 0
	return counted && !hidesCount && r.Name() != "" && r.Tags[TagAttempt] != ""
}

// unaccounted are the neighbours that nothing says the right size of.
func (l Listing) unaccounted(at place) []Reservation {
	var found []Reservation
	for _, r := range l.indexed().byPlace[at] {
		family := *r
		if source := r.Tags[TagSource]; source != "" {
			family = l.Find(source)
		}
		if !family.accountsForItself() {
			found = append(found, *r)
		}
	}
	return found
}

// fingerprint changes when an unaccounted neighbour is made, resized or ended.
// It is a sum of hashes, so that one sum serves a whole place and each family only takes itself out.
func (l Listing) fingerprint(of Reservation) string {
	cached, found := l.indexed().fingerprints.Load(of.place())
	if !found {
		cached = sumOfHashes(l.unaccounted(of.place()))
		l.indexed().fingerprints.Store(of.place(), cached)
	}
	sum := cached.(uint64)
	listed := l.Find(of.ID)
	if listed.State != Missing && !listed.accountsForItself() {
		family := []Reservation{listed}
		for _, slice := range l.indexed().bySource[of.ID] {
			family = append(family, *slice)
		}
		sum -= sumOfHashes(family)
	}
	return fmt.Sprintf("%x", sum)
}

func sumOfHashes(reservations []Reservation) uint64 {
	var sum uint64
	for _, r := range reservations {
		hash := sha256.Sum256(fmt.Appendln(nil, r.ID, r.State.Live(), r.Total))
		sum += binary.BigEndian.Uint64(hash[:])
	}
	return sum
}

// strangers are the neighbours outside a family that this provider does not manage, the newest first.
func (l Listing) strangers(f Family) []string {
	found := l.unaccounted(f.place())
	slices.SortStableFunc(found, func(a, b Reservation) int { return b.Created.Compare(a.Created) })
	var ids []string
	for _, r := range found {
		managed := r.Name() != "" || r.Tags[TagSource] != ""
		endedBefore := !r.State.Live() && r.Created.Before(f.Created)
		if !managed && !endedBefore && f.Member(r.ID).State == Missing {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// partners are the managed neighbours whose counts have moved against a change in a family's count.
func (l Listing) partners(f Family, change int) []string {
	var ids []string
	for _, r := range l.indexed().byPlace[f.place()] {
		tagged, counted := parseCounts(r.Tags[TagCount])
		if !counted || r.ID == f.ID || r.State.Unpaid() || r.Kind == Future && r.Total == 0 {
			continue
		}
		family := l.Family(Ref{ID: r.ID})
		theirChange := family.Held(tagged.held) - tagged.held
		if !r.State.Live() {
			// Slots may have passed before it ended. One that gave away all of them shows none.
			theirChange += r.Total
		}
		// A slice that has ended since can hide a gain.
		withEnded := theirChange + family.endedCount
		if theirChange*change < 0 || withEnded*change < 0 {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func (c *Client) listType(ctx context.Context, instanceType string) (Listing, error) {
	return c.list(ctx, filter("instance-type", instanceType))
}

// recentNeighbours gives a new purchase its first fingerprint, or none. The creates of one apply share a listing.
func (c *Client) recentNeighbours(ctx context.Context, of Reservation) string {
	c.cacheMu.Lock()
	defer c.cacheMu.Unlock()
	cached, found := c.byType[of.InstanceType]
	if !found || c.clock.Now().Sub(cached.readAt) > cacheLife {
		listing, err := c.listType(ctx, of.InstanceType)
		if err != nil {
			return ""
		}
		cached = cachedListing{Listing: listing, readAt: c.clock.Now()}
		c.byType[of.InstanceType] = cached
	}
	return cached.fingerprint(of)
}
