package adopt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// Shares and groups, which each collect reservations.

// What the provider's arguments take. The tests plan each of these against the provider.
var (
	principal        = regexp.MustCompile(`^(\d{12}|arn:aws[a-z-]*:organizations::\d{12}:(organization|ou)/o-[\w/-]+)$`)
	groupDescription = regexp.MustCompile(`^[\w\s.-]{0,1000}$`)
)

// chooses reports whether the filters choose a share or a group: by itself, or by all of its live members.
func (a *adoption) chooses(ids []string, tags map[string]string, members []string) bool {
	if a.spec.Filter.choosesItself(ids, tags) {
		return true
	}
	live := a.live(members)
	isLeftOut := func(arn string) bool { return a.adopted[arn] == nil }
	return len(live) > 0 && !slices.ContainsFunc(live, isLeftOut)
}

func (a *adoption) live(arns []string) []string {
	return slices.DeleteFunc(slices.Clone(arns), func(arn string) bool { return !a.listing.Find(arn).State.Live() })
}

// members refers to what is adopted, and gives the ARN of anything else.
func (a *adoption) members(arns []string) hclwrite.Tokens {
	sets, others := a.fillsAmong(arns)
	var items []hclwrite.Tokens
	for _, arn := range others {
		if adopted, isAdopted := a.adopted[arn]; isAdopted {
			items = append(items, adopted.to("arn"))
		} else {
			items = append(items, text(arn))
		}
	}
	if len(items) > 0 || len(sets) == 0 {
		sets = append(sets, list(items))
	}
	if len(sets) == 1 {
		return sets[0]
	}
	return hclwrite.TokensForFunctionCall("setunion", sets...)
}

func (a *adoption) adoptShares() {
	for _, share := range a.shares {
		ids := []string{share.ARN, share.Name}
		what := "the share " + share.Name
		ofATopology := a.listing.Find(share.Tags[reservation.TagSource]).State.Live()
		switch {
		case ofATopology && a.adopted[share.Reservations[0]] != nil:
		case !a.chooses(ids, share.Tags, share.Reservations):
			a.Filtered++
		case ofATopology:
			a.leaveOut(share.ARN, what, "It goes with its slice, which is left out.")
		default:
			a.adoptShare(share, ids, what)
		}
	}
}

func (a *adoption) adoptShare(share sharing.Share, ids []string, what string) {
	reason := cmp.Or(a.managedElsewhere(ids, share.Tags), a.whyNotShare(share))
	if reason != "" {
		a.leaveOut(share.ARN, what, reason)
		return
	}
	resource := Resource{Type: shareType, Label: a.labels[share.ARN], ID: share.ARN, tags: usersTags(share.Tags)}
	resource.set("name", text(share.Name))
	resource.set("reservation_arns", a.members(share.Reservations))
	resource.set("principals", texts(share.Principals))
	if share.AllowExternal {
		resource.set("allow_external_principals", yes())
	}
	a.add(resource)
}

func (a *adoption) whyNotShare(share sharing.Share) string {
	others := slices.DeleteFunc(slices.Clone(share.Reservations), isReservationARN)
	live := a.live(share.Reservations)
	switch {
	case len(others) > 0:
		return "It also shares what is not a reservation, which a capacity_share cannot hold: " + words.Some(others) + "."
	case len(live) == 0:
		return "All the reservations in it have ended."
	case !reservation.NamePattern.MatchString(share.Name):
		return "Its name has more than letters, digits, inner spaces and any of _ . : / = + @ -. Rename it."
	case !hasRoomForName(share.Tags):
		return noRoomForName
	}
	for _, arn := range live {
		reason := whyNotShared(a.listing.Find(arn), share)
		if reason != "" {
			return reason
		}
	}
	return whyNotPrincipals(share)
}

// whyNotShared finds a member that the provider would refuse to go on sharing.
func whyNotShared(r reservation.Reservation, share sharing.Share) string {
	staysInside := r.Kind == reservation.Block || r.Kind == reservation.Loan
	switch {
	case r.State != reservation.Active && r.State != reservation.Scheduled:
		return fmt.Sprintf("It holds %s, which is %s. The provider shares only what is active or scheduled.", r.ID, r.State)
	case r.Tenancy != "default" || r.UltraServer() != "":
		return fmt.Sprintf("It holds %s, which is dedicated or an UltraServer. The provider shares neither.", r.ID)
	case staysInside && share.AllowExternal:
		return fmt.Sprintf("It allows external principals, and the provider shares the %s %s only inside the organization. "+
			"Turn that off with aws ram update-resource-share --no-allow-external-principals.", r.Kind, r.ID)
	}
	return ""
}

func whyNotPrincipals(share sharing.Share) string {
	others := slices.DeleteFunc(slices.Clone(share.Principals), principal.MatchString)
	if len(others) == 0 {
		return ""
	}
	return "It is shared with what is not an account, an OU or an organization: " + words.Some(others) + "."
}

func (a *adoption) adoptGroups() {
	for _, held := range a.groups {
		ids := []string{held.ARN, held.Name, groupClaim(held.Name), groupClaim(held.Name + "@" + a.name)}
		if !a.chooses(ids, held.Tags, held.members) {
			a.Filtered++
			continue
		}
		reason := cmp.Or(a.managedElsewhere(ids, held.Tags), whyNotGroup(held))
		if reason != "" {
			a.leaveOut(held.ARN, "the group "+held.Name, reason)
			continue
		}
		resource := Resource{Type: groupType, Label: a.labels[held.ARN], ID: held.Name, tags: usersTags(held.Tags)}
		resource.set("name", text(held.Name))
		resource.setUnless("", "description", held.Description)
		resource.set("reservation_arns", a.members(held.members))
		a.add(resource)
	}
}

func whyNotGroup(held heldGroup) string {
	switch {
	case strings.HasPrefix(strings.ToLower(held.Name), "aws"):
		return "Its name starts with aws, so a service of AWS's manages it."
	case !groupDescription.MatchString(held.Description):
		return "Its description is not up to 1,000 letters, digits, spaces and any of _ . -. Change it."
	case !hasRoomForName(held.Tags):
		return noRoomForName
	}
	return ""
}
