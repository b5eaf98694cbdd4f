// Package health finds reservations that are idle, short, unusable or about to end. It launches nothing.
package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	defaultEndingWithinDays = 14
	defaultLookbackHours    = 24
)

// Spec is what to check. Its zero value is every reservation, with the defaults.
type Spec struct {
	Region           string   `json:"region"`
	ReservationIDs   []string `json:"reservation_ids"`
	MaxIdleSlots     int      `json:"max_idle_slots"`
	EndingWithinDays *int     `json:"ending_within_days"`
	LookbackHours    *int     `json:"lookback_hours"`
}

// Row is one reservation.
type Row struct {
	ID              string         `json:"id"`
	Name            string         `json:"name"`
	FillID          string         `json:"fill_id,omitempty"`
	Kind            string         `json:"kind"`
	State           string         `json:"state"`
	InstanceType    string         `json:"instance_type"`
	Zone            string         `json:"availability_zone"`
	Owned           bool           `json:"owned"`
	Instances       int            `json:"instance_count"`
	IdleSlots       int            `json:"idle_slots"`
	IdleMonthlyCost *float64       `json:"idle_monthly_cost"`
	IdleBilledTo    string         `json:"idle_billed_to"`
	UsedByAccount   map[string]int `json:"used_by_account"`
}

// Report is the health of a region's reservations.
type Report struct {
	survey.Outcome
	EndingWithinDays int   `json:"ending_within_days"`
	LookbackHours    int   `json:"lookback_hours"`
	Reservations     []Row `json:"reservations"`
}

type check struct {
	*Report
	region  *survey.Region
	spec    Spec
	listing reservation.Listing
	// checked are the reservations asked for that have not ended, in the order of the report's rows.
	checked []reservation.Reservation
	// unlaunchable is by ID.
	unlaunchable map[string]bool
}

// Check never fails: what it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) Report {
	report := Report{
		Outcome: region.NewOutcome(
			"Nothing was launched, so a free slot is not proven to be launchable.",
			"Failed launches are seen only in this account's Auto Scaling groups, "+
				"not in Karpenter, EC2 Fleet or RunInstances.",
			"Idle slots are as of this moment, at public on-demand prices.",
		),
		EndingWithinDays: *cmp.Or(spec.EndingWithinDays, new(defaultEndingWithinDays)),
		LookbackHours:    *cmp.Or(spec.LookbackHours, new(defaultLookbackHours)),
		Reservations:     []Row{},
	}
	listing, err := region.Reservations()
	report.GapOnError("reservations", err)
	if err == nil {
		c := check{Report: &report, region: region, spec: spec, listing: listing, unlaunchable: map[string]bool{}}
		c.run(ctx)
	}
	report.Finish()
	return report
}

func (c *check) run(ctx context.Context) {
	c.findEnded()
	c.GapOnError("launch status", c.readLaunchStatus(ctx))
	for _, r := range c.listing.All {
		askedFor := len(c.spec.ReservationIDs) == 0 || slices.Contains(c.spec.ReservationIDs, r.ID)
		if askedFor && !r.State.Ended() {
			c.checked = append(c.checked, r)
			c.addRow(ctx, r)
			c.findUndelivered(r)
			c.findCancelling(ctx, r)
		}
	}
	c.findEndingSoon()
	c.noteOtherPayers()
	c.GapOnError("use by account", c.addUseByAccount(ctx))
	c.GapOnError("block status", c.findImpairedBlocks(ctx))
	c.GapOnError("launch failures", c.findLaunchFailures(ctx))
	c.GapOnError("prices", c.region.Prices.Failure())
}

func (c *check) owns(r reservation.Reservation) bool { return r.Owner == c.region.Account }

func (c *check) pays(r reservation.Reservation) bool { return survey.Payer(r) == c.region.Account }

// finding takes the rest of a sentence that starts with the reservation, such as "is unavailable".
func (c *check) finding(kind string, r reservation.Reservation, problem, remedy string) survey.Finding {
	return survey.Finding{
		Kind:     kind,
		Resource: r.ID,
		Message:  survey.Subject(r) + " " + problem + ".",
		Remedy:   c.region.Remedy(r, remedy),
		Verify: survey.Command(c.region.Name, "ec2 describe-capacity-reservations",
			"--capacity-reservation-ids", r.ID),
	}
}

// findEnded is only for reservations that were asked for by ID.
func (c *check) findEnded() {
	for _, id := range c.spec.ReservationIDs {
		r := c.listing.Find(id)
		if r.State.Ended() {
			const remedy = "Check the ID and the region. If the work goes on, reserve again."
			c.Add(c.finding("ended", r, "is "+string(r.State), remedy))
		}
	}
}

func (c *check) addRow(ctx context.Context, r reservation.Reservation) {
	row := Row{
		ID:              r.ID,
		Name:            survey.Name(r),
		FillID:          r.FillID(),
		Kind:            string(r.Kind),
		State:           string(r.State),
		InstanceType:    r.InstanceType,
		Zone:            r.Zone,
		Owned:           c.owns(r),
		Instances:       r.Size(),
		IdleMonthlyCost: new(0.0),
		IdleBilledTo:    survey.Payer(r),
	}
	if hasFreeSlots(r) {
		idle := c.idleFinding(ctx, r)
		row.IdleSlots = r.Available
		row.IdleMonthlyCost = idle.MonthlyCost
		// Only the account that is billed has the finding, so a shared reservation has it once.
		if c.pays(r) && row.IdleSlots > c.spec.MaxIdleSlots {
			c.Add(idle)
		}
	}
	c.Reservations = append(c.Reservations, row)
}

// noteOtherPayers says why an owner has no finding for slots that it can see are idle.
func (c *check) noteOtherPayers() {
	var ids []string
	for _, r := range c.checked {
		if c.owns(r) && !c.pays(r) && hasFreeSlots(r) {
			ids = append(ids, r.ID)
		}
	}
	if len(ids) > 0 {
		c.Caveats = append(c.Caveats,
			"Another account is billed for the idle slots of "+words.Some(ids)+", so they are that account's finding.")
	}
}

func hasFreeSlots(r reservation.Reservation) bool {
	return r.State == reservation.Active && r.Available > 0
}

func (c *check) idleFinding(ctx context.Context, r reservation.Reservation) survey.Finding {
	problem := fmt.Sprintf("has %d of %s idle", r.Available, words.Count(r.Total, "slot"))
	if !c.owns(r) {
		problem += ", billed to this account"
	}
	idle := c.finding(survey.Idle, r, problem, c.idleRemedy(r))
	if r.Kind == reservation.Block {
		return idle.WithCost(0, errors.New("a block is paid for upfront, at a price that AWS does not list"))
	}
	each, err := c.region.Prices.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
	return idle.WithCost(each*float64(r.Available), err)
}

func (c *check) findUndelivered(r reservation.Reservation) {
	delivered := r.Total + r.Lent
	committed := r.State == reservation.Active && r.Kind == reservation.Future && r.InCommitment(c.listing.At)
	switch {
	case r.State == reservation.Delayed:
		const remedy = "Cancelling is free while it is delayed. Wait, or cancel it and ask in another zone."
		c.Add(c.finding("delayed", r, "was not delivered on "+day(r.Start), remedy))
	case r.State == reservation.Unavailable:
		c.Add(c.finding("unavailable", r, "is unavailable, and AWS does not say why", c.unusableRemedy(r)))
	case r.State == reservation.Active && c.unlaunchable[r.ID]:
		c.Add(c.finding("unlaunchable", r, "is active, but AWS says that nothing can launch into it", c.unusableRemedy(r)))
	case committed && delivered < r.Requested:
		const remedy = "Ask AWS Support when the rest will come, " +
			"and cover the difference with an immediate reservation."
		problem := fmt.Sprintf("has %d of the %d instances committed to", delivered, r.Requested)
		c.Add(c.finding("short_delivery", r, problem, remedy))
	}
}

func day(at time.Time) string { return at.UTC().Format(time.DateOnly) }
