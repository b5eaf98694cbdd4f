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
	Kind            string         `json:"kind"`
	State           string         `json:"state"`
	InstanceType    string         `json:"instance_type"`
	Zone            string         `json:"availability_zone"`
	Owned           bool           `json:"owned"`
	Instances       int            `json:"instance_count"`
	IdleSlots       int            `json:"idle_slots"`
	IdleMonthlyCost *float64       `json:"idle_monthly_cost"`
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
	// checked are the reservations asked for that have not ended.
	checked []reservation.Reservation
}

// Check never fails: what it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) (report Report) {
	report = Report{
		Outcome: region.Begin(
			"Nothing was launched, so a free slot is not proven to be launchable.",
			"Failed launches are seen only in this account's Auto Scaling groups, not in Karpenter, EC2 Fleet or RunInstances.",
			"Idle slots are as of this moment, at public on-demand prices.",
		),
		EndingWithinDays: *cmp.Or(spec.EndingWithinDays, new(14)), LookbackHours: *cmp.Or(spec.LookbackHours, new(24)), Reservations: []Row{},
	}
	defer report.Close()
	listing, err := region.Reservations()
	if report.Missed("reservations", err) {
		return report
	}
	c := check{Report: &report, region: region, spec: spec, listing: listing}
	c.choose()
	for _, r := range c.checked {
		c.Reservations = append(c.Reservations, c.row(ctx, r))
		c.delivery(r)
	}
	c.endings()
	c.Missed("use by account", c.useByAccount(ctx))
	c.Missed("block status", c.blockStatus(ctx))
	c.Missed("launch failures", c.launchFailures(ctx))
	c.Missed("prices", region.Prices.Failure())
	return report
}

func (c *check) choose() {
	for _, r := range c.listing.All {
		if !r.State.Ended() && (len(c.spec.ReservationIDs) == 0 || slices.Contains(c.spec.ReservationIDs, r.ID)) {
			c.checked = append(c.checked, r)
		}
	}
	for _, id := range c.spec.ReservationIDs {
		if r := c.listing.Find(id); r.State.Ended() {
			c.Add(c.finding("ended", r, fmt.Sprintf("is %s", r.State), "Check the ID and the region. If the work goes on, reserve again."))
		}
	}
}

func (c *check) owns(r reservation.Reservation) bool { return r.Owner == c.region.Account }

func (c *check) finding(kind string, r reservation.Reservation, predicate, remedy string) survey.Finding {
	subject := "It"
	if r.InstanceType != "" {
		subject = fmt.Sprintf("%s (%s, %s)", cmp.Or(r.Name(), "The reservation"), r.InstanceType, r.Zone)
	}
	if r.Owner != "" && !c.owns(r) {
		remedy = fmt.Sprintf("Tell its owner, account %s. %s", r.Owner, remedy)
	}
	return survey.Finding{
		Kind: kind, Resource: r.ID, Message: subject + " " + predicate + ".", Remedy: remedy,
		Verify: survey.Command(c.region.Name, "ec2 describe-capacity-reservations", "--capacity-reservation-ids", r.ID),
	}
}

func (c *check) row(ctx context.Context, r reservation.Reservation) Row {
	row := Row{
		ID: r.ID, Name: r.Name(), Kind: string(r.Kind), State: string(r.State), InstanceType: r.InstanceType, Zone: r.Zone, Owned: c.owns(r), Instances: r.Size(),
	}
	if r.State == reservation.Active {
		row.IdleSlots = r.Available
	}
	if row.IdleSlots == 0 {
		row.IdleMonthlyCost = new(0.0)
		return row
	}
	each, err := 0.0, errors.New("a block is paid for upfront, at a price that AWS does not list")
	if r.Kind != reservation.Block {
		each, err = c.region.Prices.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
	}
	idle := c.finding("idle", r, fmt.Sprintf("has %d of %s idle", r.Available, words.Count(r.Total, "slot")), c.idleRemedy(r)).Costing(each*float64(r.Available), err)
	// Free slots that another account shares are that account's cost.
	if row.IdleMonthlyCost = idle.MonthlyCost; row.Owned && row.IdleSlots > c.spec.MaxIdleSlots {
		c.Add(idle)
	}
	return row
}

func (c *check) delivery(r reservation.Reservation) {
	switch {
	case r.State == reservation.Delayed:
		c.Add(c.finding("delayed", r, "was not delivered on "+day(r.Start), "Cancelling is free while it is delayed. Wait, or cancel it and ask in another zone."))
	case r.State == reservation.Unavailable:
		c.Add(c.finding("unavailable", r, "is unavailable, and AWS does not say why", c.unusableRemedy(r)))
	case r.State == reservation.Active && r.Kind == reservation.Future && r.InCommitment(c.listing.At) && r.Total+r.Lent < r.Requested:
		c.Add(c.finding("short_delivery", r, fmt.Sprintf("has %d of the %d instances committed to", r.Total+r.Lent, r.Requested),
			"Ask AWS Support when the rest will come, and cover the difference with an immediate reservation."))
	}
}

func day(at time.Time) string { return at.UTC().Format(time.DateOnly) }
