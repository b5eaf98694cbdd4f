package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// The parts of a purchase: its slices and its loans.

// mostInAPart is the most instances that the provider takes for a slice or a loan.
const mostInAPart = 1000

var sliceName = regexp.MustCompile(`^[\w.-]{1,100}$`)

// sharesOfSlices are the shares that a source's topology made.
func (r *region) sharesOfSlices(sourceID string) []sharing.Share {
	return slices.DeleteFunc(slices.Clone(r.shares), func(share sharing.Share) bool {
		return share.Tags[reservation.TagSource] != sourceID
	})
}

// adoptTopology may leave the slices out and keep their source, which counts them in either case.
func (a *adoption) adoptTopology(f reservation.Family, source Resource) {
	if len(f.Slices) == 0 {
		return
	}
	shares := a.sharesOfSlices(f.ID)
	reason := a.whyNotTopology(f, shares)
	if reason != "" {
		for _, slice := range f.Slices {
			a.leaveOut(slice.ID, describe(slice)+", from "+f.ID, reason+" Its source counts it all the same.")
		}
		return
	}
	tags := layerTags(f)
	resource := Resource{Type: topologyType, Label: source.Label, ID: f.ID, tags: tags.common}
	var entries []argument
	for _, slice := range f.Slices {
		name := slice.Tags[reservation.TagSlice]
		entries = append(entries, argument{name, object(sliceArguments(slice, shares, tags.own[slice.ID]))})
		a.adopted[slice.ARN] = resource.reference().slice(name)
	}
	slices.SortFunc(entries, func(x, y argument) int { return strings.Compare(x.name, y.name) })
	resource.set("source_id", source.reference().to("id"))
	resource.set("slices", object(entries))
	if len(shares) > 0 && shares[0].AllowExternal {
		resource.set("allow_external_principals", yes())
	}
	if !tags.inherited {
		resource.set("inherit_tags", no())
	}
	a.add(resource)
}

// sliceTags are the arguments that give each slice the tags that it has, and no others.
type sliceTags struct {
	// inherited is set if every slice has a tag for each of its source's keys.
	inherited bool
	common    map[string]string
	// own are by the slice's ID.
	own map[string]map[string]string
}

func layerTags(f reservation.Family) sliceTags {
	layers := sliceTags{inherited: true, own: map[string]map[string]string{}}
	given := usersTags(f.Tags)
	for _, slice := range f.Slices {
		_, lacking := reservation.TagChanges(given, slice.Tags)
		layers.inherited = layers.inherited && len(lacking) == 0
	}
	if !layers.inherited {
		given = nil
	}
	layers.common, _ = reservation.TagChanges(given, usersTags(f.Slices[0].Tags))
	for _, slice := range f.Slices {
		maps.DeleteFunc(layers.common, func(key, value string) bool {
			actual, isTagged := slice.Tags[key]
			return !isTagged || actual != value
		})
	}
	for _, slice := range f.Slices {
		beyondSource, _ := reservation.TagChanges(given, usersTags(slice.Tags))
		layers.own[slice.ID], _ = reservation.TagChanges(layers.common, beyondSource)
	}
	return layers
}

func sliceArguments(slice reservation.Reservation, shares []sharing.Share, tags map[string]string) []argument {
	arguments := []argument{{"instance_count", number(slice.Total + slice.Lent)}}
	for _, share := range shares {
		if slices.Contains(share.Reservations, slice.ARN) {
			arguments = append(arguments, argument{"share_with", texts(share.Principals)})
		}
	}
	if len(tags) > 0 {
		arguments = append(arguments, argument{"tags", textMap(tags)})
	}
	return arguments
}

func (a *adoption) whyNotTopology(f reservation.Family, shares []sharing.Share) string {
	if !a.sharesRead {
		return "The shares could not be read, so it is not known who may use this slice."
	}
	if f.Topology().Owner == reservation.OwnerCreating {
		return "The apply that was making these slices has not finished."
	}
	arns := map[string]string{}
	for _, slice := range f.Slices {
		name := slice.Tags[reservation.TagSlice]
		switch {
		case !sliceName.MatchString(name) || arns[name] != "":
			return fmt.Sprintf("The tag %s of %s is not a name of its own.", reservation.TagSlice, slice.ID)
		case slice.Total+slice.Lent > mostInAPart:
			return fmt.Sprintf("A slice can have at most %d instances, and %s has more.", mostInAPart, slice.ID)
		}
		arns[name] = slice.ARN
	}
	for _, share := range shares {
		name := share.Tags[reservation.TagSlice]
		isAsMade := slices.Equal(share.Reservations, []string{arns[name]}) && len(share.Principals) > 0
		if !isAsMade || share.AllowExternal != shares[0].AllowExternal || whyNotPrincipals(share) != "" {
			return fmt.Sprintf("The share %s has been changed in a way that a topology would undo.", share.ARN)
		}
		// A slice has one share.
		delete(arns, name)
	}
	return ""
}

func (a *adoption) adoptLoan(loan reservation.Reservation) {
	lender := a.listing.Find(loan.LenderID)
	source, sourceIsAdopted := a.adopted[lender.ARN]
	var reason string
	switch {
	case !sourceIsAdopted:
		reason = "It goes with its source, which is left out."
	case !lender.LoanSettled || lender.Lent != loan.Total:
		reason = "Its size is changing. Once that is done, import it as a capacity_loan."
	case loan.Total < 1 || loan.Total > mostInAPart:
		reason = fmt.Sprintf("A capacity_loan lends from 1 to %d instances.", mostInAPart)
	}
	// A loan of what was taken goes with it, whatever tags it has from the same state.
	if !a.isTaken(lender) {
		reason = cmp.Or(reason, a.managedElsewhere(idsOf(loan), loan.Tags))
	}
	if reason != "" {
		a.leaveOut(loan.ID, describe(loan)+", from "+lender.ID, reason)
		return
	}
	resource := Resource{Type: loanType, Label: a.labels[loan.ARN], ID: loan.ID, tags: usersTags(loan.Tags)}
	resource.set("source_id", source.to("id"))
	resource.set("instance_count", number(loan.Total))
	a.add(resource)
	a.adopted[loan.ARN] = resource.reference()
}

// isTaken reports whether an adopted lender was adopted in spite of its tags.
func (a *adoption) isTaken(lender reservation.Reservation) bool {
	return hasProviderTags(lender.Tags) || overlap(a.spec.Take, idsOf(lender))
}
