package sharing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// lagLimit is how long a reservation that is not listed may still turn up.
const lagLimit = 20 * time.Second

// Whole shares reservations as they are, under a name.
type Whole struct {
	Reservations *reservation.Client
	Shares       *Client
}

// Held is a share with the zone ID of each reservation, since zone names differ between accounts.
type Held struct {
	Share
	ZoneIDs map[string]string
	// Ended are the reservations that it was given, and that hold nothing any more.
	Ended []string
	// Used is how many instances run in each reservation that has any, by ARN.
	Used reservation.Usage
	// Payers are the consumers that have accepted the bill for idle slots, by the reservation's ARN.
	Payers map[string]string
}

func hold(share Share, listing reservation.Listing) Held {
	held := Held{Share: share, ZoneIDs: map[string]string{}, Used: listing.Usage(share.Reservations)}
	held.Payers = map[string]string{}
	for _, arn := range share.Reservations {
		if r := listing.Find(arn); r.State.Live() && r.IdleBilledTo != "" {
			held.Payers[arn] = r.IdleBilledTo
		}
		if !listing.Find(arn).State.Live() {
			held.Ended = append(held.Ended, arn)
		}
		if zone := listing.Find(arn).ZoneID; zone != "" {
			held.ZoneIDs[arn] = zone
		}
	}
	return held
}

// Read keeps those of the known reservations that have ended, which AWS drops from a share and would not take back.
func (w Whole) Read(ctx context.Context, arn string, known []string) (Held, error) {
	share, err := w.Shares.Get(ctx, arn)
	if err != nil {
		return Held{}, err
	}
	listing, err := w.Reservations.Recent(ctx)
	for _, arn := range without(known, share.Reservations) {
		if !listing.Find(arn).State.Live() {
			share.Reservations = append(share.Reservations, arn)
		}
	}
	return hold(share, listing), err
}

// Apply goes from the share in the state, which has no ARN on a create, to the one wanted. A create that fails leaves nothing behind.
func (w Whole) Apply(ctx context.Context, known, want Share) (Held, error) {
	added := without(want.Reservations, known.Reservations)
	listing, err := w.Reservations.AwaitByID(ctx, want.Reservations, lagLimit, func(l reservation.Listing) bool {
		return !slices.ContainsFunc(added, func(arn string) bool { return l.Find(arn).State == reservation.Missing })
	})
	if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return Held{}, err
	}
	// What has ended cannot be shared. It stays in the configuration without a diff, and the plan warns of it.
	configured := want.Reservations
	want.Reservations = slices.DeleteFunc(slices.Clone(want.Reservations), func(arn string) bool {
		state := listing.Find(arn).State
		mayBeAMistake := state == reservation.Missing && slices.Contains(added, arn)
		return !state.Live() && !mayBeAMistake
	})
	for _, arn := range want.Reservations {
		if reason := whyNot(listing.Find(arn), w.Reservations.Account, want.AllowExternal); reason != "" {
			return Held{}, reservation.Problemf("reservation_arns", "This cannot be shared", "%s %s. Nothing was changed.", arn, reason)
		}
	}
	have, err := w.current(ctx, known, want.Name)
	if err != nil {
		return Held{}, err
	}
	want.Tags = maps.Clone(want.Tags)
	want.Tags[reservation.TagName] = want.Name
	share, err := w.Shares.Apply(ctx, have, want)
	if err != nil && known.ARN == "" && share.ARN != "" {
		lingering, cancel := poll.Linger(ctx, lagLimit)
		defer cancel()
		err = errors.Join(err, w.Shares.Delete(lingering, share.ARN))
	}
	share.Reservations = configured
	return hold(share, listing), err
}

func (w Whole) current(ctx context.Context, known Share, name string) (Share, error) {
	if known.ARN != "" {
		have, err := w.Shares.Get(ctx, known.ARN)
		maps.DeleteFunc(have.Tags, func(key, _ string) bool { _, managed := known.Tags[key]; return !managed })
		if errors.Is(err, ErrNotFound) {
			err = reservation.Problemf("", "The share has changed since the plan", "%s has been deleted. Nothing was changed. Plan again.", known.ARN)
		}
		return have, err
	}
	twins, err := w.Shares.Tagged(ctx, reservation.TagName, name)
	if len(twins) > 0 {
		err = reservation.Problemf("name", "A share has this name", "If it is this resource's, from a lost state or an apply that was cut short, import it with the ID %q. "+
			"Otherwise, as under create_before_destroy, choose another name.", twins[0].ARN)
	}
	return Share{}, err
}

func whyNot(r reservation.Reservation, account string, external bool) string {
	switch {
	case r.State == reservation.Missing:
		return "is not among this account's reservations in this region, or has ended. Remove it from reservation_arns"
	case r.Owner != account:
		return "belongs to account " + r.Owner + ", and only its owner can share it"
	case r.State != reservation.Active && r.State != reservation.Scheduled:
		return fmt.Sprintf("is %s, and AWS shares only what is active or scheduled. Leave it out until it is", r.State)
	case r.Tenancy != "default":
		return "has dedicated tenancy, and AWS shares only default tenancy"
	case r.UltraServer() != "":
		return "is an UltraServer block, which AWS never shares"
	case external && (r.Kind == reservation.Block || r.Kind == reservation.Loan):
		return fmt.Sprintf("is a %s, which AWS shares only inside the organization. Put it in a share without allow_external_principals", r.Kind)
	}
	return ""
}
