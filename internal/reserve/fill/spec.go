// Package fill reaches a target count with whatever capacity AWS has, in several zones and instance types.
//
// A fill is one ordinary reservation for each place in which it holds something. Decide settles what an apply may do,
// and makes no call. The rules that a fill shares with other purchases are reservation.Decide's.
package fill

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// MaxCount is the largest target, since AWS creates or grows a reservation by no more than that in one call.
const MaxCount = 1000

// Spec is a fill's configuration. A value that is not known until apply is zero.
// It is stored in users' state, so a field may be added but never renamed or given another meaning.
type Spec struct {
	Name   string `json:"name"`
	Region string `json:"region"`
	// InstanceTypes, and either Zones or ZoneIDs, are in order of preference.
	InstanceTypes []string `json:"instance_types"`
	Zones         []string `json:"zones,omitempty"`
	ZoneIDs       []string `json:"zone_ids,omitempty"`
	Count         int      `json:"count"`
	MinCount      int      `json:"min_count"`
	SingleZone    bool     `json:"single_zone,omitempty"`

	Platform       string            `json:"platform"`
	Tenancy        string            `json:"tenancy"`
	PlacementGroup string            `json:"placement_group,omitempty"`
	Match          string            `json:"match"`
	End            time.Time         `json:"end,omitzero"`
	Tags           map[string]string `json:"tags,omitempty"`
}

// place is an instance type in a zone. The zone is a name or an ID, as the spec gives it.
type place struct{ instanceType, zone string }

func (p place) String() string { return p.instanceType + " in " + p.zone }

func (s Spec) zones() []string { return slices.Concat(s.Zones, s.ZoneIDs) }

// places are in order of preference: the first type in every zone comes before the second type in any.
func (s Spec) places() []place {
	var places []place
	for _, instanceType := range s.InstanceTypes {
		for _, zone := range s.zones() {
			places = append(places, place{instanceType, zone})
		}
	}
	return places
}

func inZone(places []place, zone string) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.zone != zone })
}

func (s Spec) placeOf(m Member) place {
	if len(s.Zones) > 0 {
		return place{m.InstanceType, m.Zone}
	}
	return place{m.InstanceType, m.ZoneID}
}

// InOrder sorts members from the most preferred to the least. Those in a place that the spec lacks come last.
func (s Spec) InOrder(members []Member) []Member {
	places := s.places()
	rank := func(m Member) int {
		index := slices.Index(places, s.placeOf(m))
		if index < 0 {
			return len(places)
		}
		return index
	}
	return slices.SortedFunc(slices.Values(members), func(a, b Member) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.ID(), b.ID()))
	})
}

// openPlaces are where a fill with these members may ask. With single_zone that is the zone in which it holds most.
func (s Spec) openPlaces(members []Member) []place {
	places := s.places()
	if !s.SingleZone {
		return places
	}
	heldIn := map[string]int{}
	for _, m := range members {
		if slices.Contains(places, s.placeOf(m)) {
			heldIn[s.placeOf(m).zone] += m.Held()
		}
	}
	if len(heldIn) == 0 {
		return places
	}
	// MaxFunc takes the first of equals, which is the more preferred.
	fullest := slices.MaxFunc(s.zones(), func(a, b string) int { return cmp.Compare(heldIn[a], heldIn[b]) })
	return inZone(places, fullest)
}

// request is for a new reservation in a place.
func (s Spec) request(at place, count int) reservation.Request {
	request := reservation.Request{
		Terms: s.terms(),
		Shape: reservation.Shape{
			InstanceType: at.instanceType, Platform: s.Platform, Tenancy: s.Tenancy, PlacementGroup: s.PlacementGroup,
		},
	}
	request.Count = count
	if len(s.Zones) > 0 {
		request.Zone = at.zone
	} else {
		request.ZoneID = at.zone
	}
	return request
}

func (s Spec) terms() reservation.Terms {
	return reservation.Terms{Name: s.Name, Count: s.Count, Match: s.Match, End: s.End, Tags: s.Tags}
}

// zoneArgument is the name of the argument that has the zones.
func (s Spec) zoneArgument() string {
	if len(s.Zones) > 0 {
		return "availability_zones"
	}
	return "availability_zone_ids"
}
