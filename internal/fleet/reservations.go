package fleet

import (
	"cmp"
	"context"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// The values of ReservationsSpec.Owner.
const (
	OwnerSelf   = "self"
	OwnerOthers = "others"
	OwnerAny    = "any"
)

// ReservationsSpec says which reservations to list. A field that is empty does not narrow the list.
type ReservationsSpec struct {
	Region        string              `json:"region"`
	InstanceTypes []string            `json:"instance_types"`
	Zones         []string            `json:"availability_zones"`
	States        []reservation.State `json:"states"`
	Kinds         []reservation.Kind  `json:"kinds"`
	Tags          map[string]string   `json:"tags"`
	Owner         string              `json:"owner"`
}

// Reservations is what an account holds or is given in one region.
type Reservations struct {
	Region       string           `json:"region"`
	AccountID    string           `json:"account_id"`
	Owner        string           `json:"owner"`
	MeasuredAt   time.Time        `json:"measured_at"`
	IDs          []string         `json:"ids"`
	Reservations []ReservationRow `json:"reservations"`
}

// ReservationRow is one reservation. What it lacks is null.
type ReservationRow struct {
	ID            string            `json:"id"`
	ARN           string            `json:"arn"`
	Name          string            `json:"name,omitempty"`
	Kind          reservation.Kind  `json:"kind"`
	State         reservation.State `json:"state"`
	Region        string            `json:"region"`
	InstanceType  string            `json:"instance_type"`
	Zone          string            `json:"availability_zone"`
	ZoneID        string            `json:"availability_zone_id,omitempty"`
	Count         int               `json:"instance_count"`
	Available     int               `json:"available_count"`
	Match         string            `json:"instance_match_criteria"`
	Tenancy       string            `json:"tenancy"`
	Start         time.Time         `json:"start_date,omitzero"`
	End           time.Time         `json:"end_date,omitzero"`
	CommitmentEnd time.Time         `json:"commitment_end_date,omitzero"`
	OwnerID       string            `json:"owner_id"`
	Owned         bool              `json:"owned"`
	SourceID      string            `json:"source_id,omitempty"`
	FillID        string            `json:"fill_id,omitempty"`
	Tags          map[string]string `json:"tags"`
}

// ListReservations lists those of the client's region.
func ListReservations(
	ctx context.Context, client *reservation.Client, spec ReservationsSpec, clock poll.Clock,
) (Reservations, error) {
	listing, err := client.List(ctx)
	if err != nil {
		return Reservations{}, err
	}
	found := Reservations{
		Region:       client.Region,
		AccountID:    client.Account,
		Owner:        cmp.Or(spec.Owner, OwnerAny),
		MeasuredAt:   clock.Now().UTC().Truncate(time.Second),
		IDs:          []string{},
		Reservations: []ReservationRow{},
	}
	for _, r := range client.Select(listing, spec.filter()) {
		found.IDs = append(found.IDs, r.ID)
		found.Reservations = append(found.Reservations, reservationRow(r, client.Account))
	}
	return found, nil
}

func (s ReservationsSpec) filter() reservation.Filter {
	filter := reservation.Filter{
		InstanceTypes: s.InstanceTypes,
		Zones:         s.Zones,
		States:        s.States,
		Kinds:         s.Kinds,
		Tags:          s.Tags,
	}
	switch s.Owner {
	case OwnerSelf:
		filter.Owned = new(true)
	case OwnerOthers:
		filter.Owned = new(false)
	}
	return filter
}

func reservationRow(r reservation.Reservation, account string) ReservationRow {
	return ReservationRow{
		ID:            r.ID,
		ARN:           r.ARN,
		Name:          r.Name(),
		Kind:          r.Kind,
		State:         r.State,
		Region:        r.Region,
		InstanceType:  r.InstanceType,
		Zone:          r.Zone,
		ZoneID:        r.ZoneID,
		Count:         r.Size(),
		Available:     r.Available,
		Match:         r.Match,
		Tenancy:       r.Tenancy,
		Start:         r.Start.UTC(),
		End:           r.End.UTC(),
		CommitmentEnd: r.CommitmentEnd.UTC(),
		OwnerID:       r.Owner,
		Owned:         r.Owner == account,
		SourceID:      r.SourceID(),
		FillID:        r.FillID(),
		Tags:          r.Tags,
	}
}
