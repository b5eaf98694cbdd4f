package advice

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Argument is one of a resource's. Value is a string, a number or a bool.
type Argument struct {
	Name  string
	Value any
}

// Arguments are the order's as Terraform has them, so that what is judged and what is written cannot differ.
// A Savings Plan's lack its offering, which is looked up.
func (o Order) Arguments(pool Pool, now time.Time) []Argument {
	var arguments []Argument
	add := func(name string, value any) { arguments = append(arguments, Argument{Name: name, Value: value}) }
	start, end := o.Start.Format(time.RFC3339), o.End.Format(time.RFC3339)
	if o.Type == SavingsPlanResource {
		add("commitment", strconv.FormatFloat(o.Commitment, 'f', -1, 64))
		if o.Start.After(now) {
			add("purchase_time", start)
		}
		return arguments
	}

	// A name is unique in an account and region, so it says what it is for and when it ends.
	add("name", strings.Join([]string{o.Name, pool.InstanceType, date(o.End)}, "-"))
	add("region", pool.Region)
	switch {
	case IsZoneID(o.Zone):
		add("availability_zone_id", o.Zone)
	case o.Zone != "":
		add("availability_zone", o.Zone)
	}
	add("instance_type", pool.InstanceType)
	add("instance_count", o.Count)
	if o.Dedicated {
		add("tenancy", "dedicated")
	}
	switch o.Type {
	case ReservationResource:
		add("end_date", end)
		add("protect_in_use", true)
	case FutureResource:
		add("start_date", start)
		add("commitment_days", o.TermDays)
		add("end_date", end)
		add("protect_in_use", true)
	case BlockResource:
		add("duration_days", o.TermDays)
		add("earliest_start", start)
		add("latest_end", end)
		if o.MaxFee > 0 {
			add("max_upfront_fee", int64(math.Ceil(o.MaxFee)))
		}
	}
	return arguments
}

// TermSeconds is the term as AWS lists a Savings Plan's.
func (o Order) TermSeconds() int { return o.TermDays * int(day.Seconds()) }

// OfferingFilter narrows the search for a Savings Plan's offering.
type OfferingFilter struct{ Name, Value string }

// OfferingFilters are none for a Compute plan, which is for every region and family.
func (o Order) OfferingFilters(pool Pool) []OfferingFilter {
	if o.PlanType != InstancePlan {
		return nil
	}
	family, _, _ := strings.Cut(pool.InstanceType, ".")
	return []OfferingFilter{{Name: "region", Value: pool.Region}, {Name: "instanceFamily", Value: family}}
}
