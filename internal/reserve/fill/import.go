package fill

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// AWS shows what a fill holds, and not what it wants. So each reservation carries that in a tag, as in
// "count=16 min=1 single_zone types=p5.48xlarge zone_ids=use1-az1,use1-az2". The format may not change.

const (
	longestTagValue = 256
	// givenBack takes the tag's place on a reservation that the fill itself is about to cancel.
	givenBack = "given back"
)

// wantedTag leaves out the lists that do not fit.
func (s Spec) wantedTag() string {
	tag := fmt.Sprintf("count=%d min=%d", s.Count, s.MinCount)
	if s.SingleZone {
		tag += " single_zone"
	}
	zones := " zone_ids=" + strings.Join(s.ZoneIDs, ",")
	if len(s.Zones) > 0 {
		zones = " zones=" + strings.Join(s.Zones, ",")
	}
	for _, list := range []string{" types=" + strings.Join(s.InstanceTypes, ","), zones} {
		if len(tag)+len(list) <= longestTagValue {
			tag += list
		}
	}
	return tag
}

// parseWanted leaves zero whatever it cannot read, since anyone can edit a tag.
func parseWanted(tag string) Spec {
	fields, _ := url.ParseQuery(strings.Join(strings.Fields(tag), "&"))
	list := func(name string) []string {
		return strings.FieldsFunc(fields.Get(name), func(r rune) bool { return r == ',' })
	}
	spec := Spec{InstanceTypes: list("types"), Zones: list("zones"), SingleZone: fields.Has("single_zone")}
	if len(spec.Zones) == 0 {
		spec.ZoneIDs = list("zone_ids")
	}
	spec.Count, _ = strconv.Atoi(fields.Get("count"))
	spec.MinCount, _ = strconv.Atoi(fields.Get("min"))
	if spec.Count < 1 || spec.Count > MaxCount || spec.MinCount < 1 || spec.MinCount > spec.Count {
		return Spec{}
	}
	return spec
}

// LastWanted is the counts, types and zones that a fill's tags say it was last given. It is zero if none says.
func LastWanted(members []reservation.Reservation) Spec {
	var spec Spec
	for _, r := range members {
		// An apply that was cut short can leave two targets.
		tagged := parseWanted(r.Tags[reservation.TagWanted])
		if tagged.Count > 0 && (spec.Count == 0 || tagged.Count < spec.Count) {
			spec = tagged
		}
	}
	return spec
}

// Import is the configuration that keeps a fill's live reservations as they are. Its tags are as AWS has them.
// Its target is what is held, so that asking for more is an edit, which the plan shows and the gate judges.
func Import(members []reservation.Reservation) Spec {
	members = slices.SortedStableFunc(slices.Values(members), func(a, b reservation.Reservation) int {
		return a.Created.Compare(b.Created)
	})
	spec := LastWanted(members)
	spec.Count = 0
	for _, r := range members {
		spec.Count += r.Size()
	}
	spec.MinCount = max(1, min(spec.MinCount, spec.Count))
	first := members[0]
	spec.Region, spec.Match, spec.End, spec.Tags = first.Region, first.Match, first.End, first.Tags
	spec.Platform, spec.Tenancy, spec.PlacementGroup = first.Platform, first.Tenancy, first.PlacementGroup
	for _, r := range members {
		spec.addPlaceOf(r)
		spec.SingleZone = spec.SingleZone && r.ZoneID == first.ZoneID
		if spec.Name == "" {
			spec.Name = r.Name()
		}
	}
	return spec
}

func (s *Spec) addPlaceOf(r reservation.Reservation) {
	s.InstanceTypes = with(s.InstanceTypes, r.InstanceType)
	if len(s.Zones) > 0 {
		s.Zones = with(s.Zones, r.Zone)
	} else {
		s.ZoneIDs = with(s.ZoneIDs, r.ZoneID)
	}
}

func with(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(slices.Clip(list), item)
}

// Find gives the ID of the live fill that has this ID or name, or has a reservation with this ID.
func Find(listing reservation.Listing, owner, text string) (string, error) {
	byName := listing.LiveNamed(owner, text).ID
	for _, r := range listing.All {
		isNamed := r.ID == text || r.FillID() == text || r.ID == byName
		switch {
		case !isNamed || r.Owner != owner || !r.State.Live():
		case r.FillID() == "":
			return "", fmt.Errorf("%s is no part of a fill, since it has no tag %s. Import it as a purchase of its own",
				r.ID, reservation.TagFill)
		default:
			return r.FillID(), nil
		}
	}
	return "", fmt.Errorf("account %s has no live fill %q in this region. Give a fill's ID (fill-...), its name, or the ID "+
		"of one of its reservations, with @REGION for another region. One that holds nothing cannot be imported: "+
		"remove its import block to buy anew", owner, text)
}
