package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/fill"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// heldFill is a capacity_fill as its reservations show it. They are adopted together, or not at all.
type heldFill struct {
	id string
	// members are its live reservations, by ID.
	members []reservation.Reservation
	// spec is the configuration that an import gives it.
	spec fill.Spec
}

func (r *region) isInFill(held reservation.Reservation) bool {
	return held.FillID() != "" && held.Owner == r.account && held.State.Live()
}

// fills are in order of ID.
func (r *region) fills() []heldFill {
	byID := map[string][]reservation.Reservation{}
	for _, held := range r.reservations {
		if r.isInFill(held) {
			byID[held.FillID()] = append(byID[held.FillID()], held)
		}
	}
	var all []heldFill
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		all = append(all, heldFill{id: id, members: byID[id], spec: fill.Import(byID[id])})
	}
	return all
}

func (r *region) nameOfFill(f heldFill) string {
	if reservation.NamePattern.MatchString(f.spec.Name) {
		return f.spec.Name
	}
	return r.listing.SuggestedName(f.members[0])
}

func (f heldFill) ids() []string { return append(idsOf(f.members...), f.id) }

func (f heldFill) describe() string {
	var sizes []string
	for _, member := range f.members {
		sizes = append(sizes, fmt.Sprintf("%d x %s in %s", member.Size(), member.InstanceType, member.ID))
	}
	return strings.TrimPrefix(f.spec.Name+", "+words.Some(sizes), ", ")
}

func (a *adoption) adoptFills() {
	for _, f := range a.fills() {
		isChosen := func(member reservation.Reservation) bool { return a.spec.Filter.choosesPurchase(member, f.ids()) }
		if !slices.ContainsFunc(f.members, isChosen) {
			a.Filtered++
			continue
		}
		reason := a.whyNotFill(f)
		if reason != "" {
			a.leaveOut(f.id, f.describe(), reason)
			continue
		}
		a.adoptFill(f)
	}
}

func (a *adoption) whyNotFill(f heldFill) string {
	// An import block can also name a fill by its name.
	ids := append(f.ids(), fillClaim(f.spec.Name), fillClaim(f.spec.Name+"@"+a.name))
	for _, member := range f.members {
		alone := reservation.Family{Reservation: member}
		reason := cmp.Or(a.managedElsewhere(ids, member.Tags), a.whyInexpressible(alone))
		if reason != "" {
			return reason
		}
	}
	for _, member := range f.members {
		difference := differenceBetween(f.members[0], member)
		if difference != "" {
			return fmt.Sprintf("Its reservations %s and %s differ in their %s, and an apply would change one of them. "+
				"Make them alike first.", f.members[0].ID, member.ID, difference)
		}
	}
	for _, other := range a.reservations {
		hasItsName := f.spec.Name != "" && other.Name() == f.spec.Name
		if hasItsName && other.Owner == a.account && other.State.Live() && other.FillID() != f.id {
			return fmt.Sprintf("%s has its name, and is not tagged as a part of it, so an apply could buy those slots "+
				"again. Give that reservation the tag %s=%s, or another %s.",
				other.ID, reservation.TagFill, f.id, reservation.TagName)
		}
	}
	return ""
}

// differenceBetween names something that a fill keeps the same on all of its reservations. It may be empty.
func differenceBetween(first, other reservation.Reservation) string {
	switch {
	case first.Name() != other.Name():
		return "tag " + reservation.TagName
	case first.Match != other.Match:
		return "match criteria"
	case !reservation.SameTime(first.End, other.End):
		return "end dates"
	case !maps.Equal(usersTags(first.Tags), usersTags(other.Tags)):
		return "tags"
	}
	return ""
}

func (a *adoption) adoptFill(f heldFill) {
	want := f.spec
	want.Name, want.Tags = a.nameOfFill(f), usersTags(want.Tags)
	resource := Resource{Type: fillType, Label: a.labels[f.id], ID: f.id, tags: want.Tags}
	resource.describeFill(want)
	if last := fill.LastWanted(f.members); last.Count > want.Count {
		resource.notes = append(resource.notes, fmt.Sprintf(
			"Its instance_count was %d, and its min_count %d. To ask for the rest again, raise them in a later change.",
			last.Count, last.MinCount))
	}
	if want.Match == open {
		a.noteOpen(&resource, f.asOpen())
	}
	for _, member := range f.members {
		resource.noteBill(member)
		a.adopted[member.ARN] = resource.reference()
	}
	a.adoptedFills = append(a.adoptedFills, f)
	a.add(resource)
}

func (f heldFill) asOpen() Open {
	noted := Open{
		ID: f.id, Region: f.spec.Region, InstanceTypes: f.spec.InstanceTypes, Count: f.spec.Count, End: f.spec.End,
	}
	for _, member := range f.members {
		noted.Running += member.Total - member.Available
	}
	return noted
}

func (r *Resource) describeFill(spec fill.Spec) {
	r.set("name", text(spec.Name))
	r.set("instance_types", texts(spec.InstanceTypes))
	if len(spec.Zones) > 0 {
		r.set("availability_zones", texts(spec.Zones))
	} else {
		r.set("availability_zone_ids", texts(spec.ZoneIDs))
	}
	r.set("instance_count", number(spec.Count))
	if spec.MinCount > 1 {
		r.set("min_count", number(spec.MinCount))
	}
	if spec.SingleZone {
		r.set("single_zone", yes())
	}
	if !spec.End.IsZero() {
		r.set("end_date", date(spec.End))
	}
	r.setUnless(targeted, "instance_match_criteria", spec.Match)
	r.setUnless(defaultPlatform, "instance_platform", spec.Platform)
	r.setUnless("default", "tenancy", spec.Tenancy)
	r.setUnless("", "placement_group_arn", spec.PlacementGroup)
}

// fillsAmong gives an expression for each adopted fill that has reservations among the ARNs, and the other ARNs.
func (a *adoption) fillsAmong(arns []string) (sets []hclwrite.Tokens, others []string) {
	others = slices.Clone(arns)
	for _, f := range a.adoptedFills {
		var ids []string
		for _, member := range f.members {
			if index := slices.Index(others, member.ARN); index >= 0 {
				ids = append(ids, member.ID)
				others = slices.Delete(others, index, index+1)
			}
		}
		adopted := a.adopted[f.members[0].ARN]
		switch len(ids) {
		case 0:
		case len(f.members):
			sets = append(sets, adopted.to("reservation_arns"))
		default:
			sets = append(sets, someOfFill(adopted, ids))
		}
	}
	return sets, others
}

// someOfFill picks reservations by ID, so that an apply shares or groups no others.
func someOfFill(adopted reference, ids []string) hclwrite.Tokens {
	var wanted []hclwrite.Tokens
	for _, id := range ids {
		wanted = append(wanted, text(id))
	}
	expression := fmt.Sprintf("[for each in %s : each.arn if contains(%s, each.id)]",
		adopted.to("reservations").Bytes(), hclwrite.Format(hclwrite.TokensForTuple(wanted).Bytes()))
	return hclwrite.Tokens{token(hclsyntax.TokenIdent, expression)}
}
