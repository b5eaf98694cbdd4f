package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const day = 24 * time.Hour

var (
	calendarLead    = time.Duration(catalog.CalendarMode.MinLeadHours) * time.Hour
	calendarHorizon = time.Duration(catalog.CalendarMode.MaxLeadDays) * day
)

// Need is capacity that is wanted. The type's spelling tells the cloud.
type Need struct {
	InstanceType string    `json:"instance_type"`
	Count        int       `json:"instance_count"`
	Start        time.Time `json:"start_date"`
	Days         int       `json:"duration_days"`
	Reason       string    `json:"reason"`
}

// Product is one way to meet a need, or why it cannot.
type Product struct {
	Name               string     `json:"product"`
	Feasible           bool       `json:"feasible"`
	GuaranteesCapacity bool       `json:"guarantees_capacity"`
	Discount           bool       `json:"discount"`
	First              *time.Time `json:"first_order_date"`
	Recommended        *time.Time `json:"recommended_order_date"`
	Last               *time.Time `json:"last_order_date"`
	WhyNot             []string   `json:"why_not"`
	Note               string     `json:"note"`
}

// Options answers a Need.
type Options struct {
	Products    []Product `json:"products"`
	Recommended string    `json:"recommended"`
	Advice      string    `json:"advice"`
}

func (p *Product) unless(wrong bool, format string, args ...any) *Product {
	if wrong {
		p.WhyNot = append(p.WhyNot, fmt.Sprintf(format, args...))
	}
	return p
}

// ordered sets the dates from how long before the start each is. A first of 0 is no limit.
func (p *Product) ordered(start, now time.Time, first, recommended, last time.Duration) *Product {
	notPast := func(lead time.Duration) *time.Time {
		if at := start.Add(-lead); at.After(now) {
			return new(at.UTC())
		}
		return &now
	}
	if p.First, p.Recommended, p.Last = &now, notPast(recommended), new(start.Add(-last).UTC()); first > 0 {
		p.First = notPast(first)
	}
	return p.unless(last > 0 && p.Last.Before(now), "The last time to order was %s.", p.Last.Format(time.RFC3339))
}

func (n Need) cloud() string {
	switch {
	case strings.HasPrefix(n.InstanceType, "Standard_"):
		return "Azure"
	case strings.Contains(n.InstanceType, "."):
		return "AWS"
	}
	return "Google"
}

func (n Need) products(now time.Time) []*Product {
	product := func(name, cloud, note string) *Product {
		return (&Product{Name: name, GuaranteesCapacity: true, Note: note, WhyNot: []string{}}).unless(n.cloud() != cloud, "It is for %s's types, and %s is %s's.", cloud, n.InstanceType, n.cloud())
	}
	onAWS, series, future, block := n.cloud() == "AWS", catalog.Series(n.InstanceType), catalog.Future, catalog.Block
	least, eligible := future.MinCommitmentDays[series]
	shape, known := catalog.Lookup(n.InstanceType)
	days := func(count int) time.Duration { return time.Duration(count) * day }
	const fromOrder = "It is billed at the on-demand rate from the day that it is ordered, and is granted only if there is capacity that day."
	discount := product("aws_savings_plan", "AWS", "A Savings Plan or a regional Reserved Instance only lowers the bill, for one or three years.").unless(true, "It reserves no capacity.")
	discount.GuaranteesCapacity, discount.Discount = false, true
	return []*Product{
		product("aws_future_reservation", "AWS", "AWS decides in about five days, and may decline. It is billed at the on-demand rate from delivery.").
			unless(onAWS && !eligible, "AWS takes no future-dated requests for this family.").
			unless(onAWS && n.Days < least, "The least commitment is %d days.", least).
			unless(known && shape.VCPUs*n.Count < future.MinVCPUs, "It needs at least %d vCPUs.", future.MinVCPUs).
			ordered(n.Start, now, days(future.MaxLeadDays), days(future.AdvisedLeadDays), days(future.MinLeadDays)),
		product("aws_capacity_block", "AWS", "It is paid upfront at that day's price, cannot be cancelled, and can sell out.").
			unless(onAWS && !slices.Contains(block.Series, series), "Blocks are sold only for P and Trn types.").
			unless(n.Count > block.MaxTotalInstances, "Blocks hold at most %d instances in all, %d in each.", block.MaxTotalInstances, block.MaxInstances).
			unless(!block.ValidDuration(n.Days), "A block lasts whole days up to %d, then whole weeks up to %d days.", block.MaxDailyStepDays, block.MaxDurationDays).
			unless(n.Reason == "single_tenant", "A block has default tenancy.").
			ordered(n.Start, now, days(block.MaxLeadDays), days(block.MaxLeadDays), 30*time.Minute),
		product("aws_reservation", "AWS", fromOrder).ordered(n.Start, now, 0, 0, 0),
		product("google_calendar_reservation", "Google", "It cannot be cancelled or changed once it is submitted.").
			unless(n.Days > catalog.CalendarMode.MaxDurationDays, "It lasts at most %d days.", catalog.CalendarMode.MaxDurationDays).
			unless(n.Count > catalog.CalendarMode.MaxInstances, "It holds at most %d GPU VMs.", catalog.CalendarMode.MaxInstances).
			ordered(n.Start, now, calendarHorizon, calendarHorizon, calendarLead),
		product("azure_capacity_reservation", "Azure", fromOrder).ordered(n.Start, now, 0, 0, 0),
		discount,
	}
}

// Weigh says which products can meet a need, best first, and when to order each.
func Weigh(n Need, now time.Time) Options {
	o := Options{Recommended: "none", Advice: "No product meets this need as it stands. See why_not."}
	for _, p := range n.products(now.UTC().Truncate(time.Hour)) {
		if p.Feasible = len(p.WhyNot) == 0; !p.Feasible {
			p.First, p.Recommended, p.Last = nil, nil, nil
		} else if o.Recommended == "none" {
			o.Recommended, o.Advice = p.Name, fmt.Sprintf("Order it on %s. %s", p.Recommended.Format(time.DateOnly), p.Note)
		}
		o.Products = append(o.Products, *p)
	}
	slices.SortStableFunc(o.Products, func(a, b Product) int { return cmp.Compare(min(1, len(a.WhyNot)), min(1, len(b.WhyNot))) })
	switch n.Reason {
	case "contention":
		o.Recommended, o.Advice = "scheduler_quota", "Your own workloads compete for capacity that you already have. Give each a guaranteed quota in the scheduler (Kueue, KAI or Slurm) first; that costs nothing."
	case "single_tenant":
		o.Advice += " Ask for dedicated tenancy or sole-tenant nodes, which cost more: compare capacity_price with tenancy = \"dedicated\". A dedicated reservation cannot be shared."
	}
	return o
}
