package decide

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const (
	amazon = "AWS"
	google = "Google"
	azure  = "Azure"
)

func (n Need) cloud() string {
	switch {
	case strings.HasPrefix(n.InstanceType, "Standard_"):
		return azure
	case strings.Contains(n.InstanceType, "."):
		return amazon
	}
	return google
}

// productKind is something that a cloud sells.
type productKind struct {
	name, inWords, cloud, note string
	lead                       leadTimes
	// obstacles are the booking limits that a need breaks. It is nil for a product with none.
	obstacles func(Need) reasons
	// shape says how the order differs from the need. It is nil for a product that is ordered as needed.
	shape                         func(Need) string
	onlyDiscounts, billsFromOrder bool
}

// leadTimes are how long before the start a product is ordered. A most or a least of 0 is no limit.
type leadTimes struct{ most, advised, least time.Duration }

type reasons []string

func (r *reasons) add(reason string) { *r = append(*r, reason) }

const billedFromOrder = "It has no discount, is billed at the on-demand rate from the day that it is ordered, " +
	"and is granted only if there is capacity that day."

// productKinds are in order of preference.
var productKinds = []productKind{{
	name:    "aws_future_reservation",
	inWords: "a future-dated reservation",
	cloud:   amazon,
	note:    "AWS decides in about five days, and may decline. It is billed at the on-demand rate from delivery.",
	lead: leadTimes{
		most:    days(catalog.Future.MaxLeadDays),
		advised: days(catalog.Future.AdvisedLeadDays),
		least:   days(catalog.Future.MinLeadDays),
	},
	obstacles: futureObstacles,
}, {
	name:    "aws_capacity_block",
	inWords: "a Capacity Block",
	shape:   blockShape,
	cloud:   amazon,
	note:    "It is paid upfront at that day's price, cannot be cancelled, and can sell out.",
	lead: leadTimes{
		most:    days(catalog.Block.MaxLeadDays),
		advised: days(catalog.Block.MaxLeadDays),
		least:   30 * time.Minute,
	},
	obstacles: blockObstacles,
}, {
	name:           "aws_reservation",
	inWords:        "a reservation",
	billsFromOrder: true,
	cloud:          amazon,
	note:           billedFromOrder,
}, {
	name:    "google_calendar_reservation",
	inWords: "a calendar-mode reservation",
	cloud:   google,
	note:    "It cannot be cancelled or changed once it is submitted.",
	lead: leadTimes{
		most:    days(catalog.CalendarMode.MaxLeadDays),
		advised: days(catalog.CalendarMode.MaxLeadDays),
		least:   time.Duration(catalog.CalendarMode.MinLeadHours) * time.Hour,
	},
	obstacles: calendarObstacles,
}, {
	name:           "azure_capacity_reservation",
	inWords:        "a capacity reservation",
	billsFromOrder: true,
	cloud:          azure,
	note:           billedFromOrder,
}, {
	name:          "aws_savings_plan",
	cloud:         amazon,
	note:          "A Savings Plan or a regional Reserved Instance only lowers the bill, for one or three years.",
	onlyDiscounts: true,
}}

func days(count int) time.Duration { return time.Duration(count) * dayHours * time.Hour }

func futureObstacles(n Need) reasons {
	if n.cloud() != amazon {
		return nil
	}
	why := reasons(FutureObstacles(n.InstanceType, n.Count))
	leastDays := catalog.Future.MinCommitmentDays[catalog.Series(n.InstanceType)]
	if n.Days < leastDays {
		why.add(fmt.Sprintf("The least commitment is %d days.", leastDays))
	}
	return why
}

// FutureObstacles are the limits on family and size that a future-dated request would break.
func FutureObstacles(instanceType string, count int) []string {
	var why reasons
	limits := catalog.Future
	_, eligible := limits.MinCommitmentDays[catalog.Series(instanceType)]
	if !eligible {
		why.add("AWS takes no future-dated requests for this family.")
	}
	shape, known := catalog.Lookup(instanceType)
	if known && shape.VCPUs*count < limits.MinVCPUs {
		why.add(fmt.Sprintf("It needs at least %d vCPUs.", limits.MinVCPUs))
	}
	return why
}

func blockObstacles(n Need) reasons {
	if n.cloud() != amazon {
		return nil
	}
	why := reasons(BlockObstacles(n.InstanceType, n.Count, n.Reason))
	if n.Days > catalog.Block.MaxDurationDays {
		why.add(fmt.Sprintf("A block lasts at most %d days, and what follows it is not assured.",
			catalog.Block.MaxDurationDays))
	}
	return why
}

func blockShape(n Need) string {
	limits := catalog.Block
	shape := ""
	if n.Count > limits.MaxInstances {
		blocks := (n.Count + limits.MaxInstances - 1) / limits.MaxInstances
		shape += fmt.Sprintf(" Split it into %d blocks, since one holds at most %d instances.",
			blocks, limits.MaxInstances)
	}
	length := BlockLengths(n.Days)[0]
	if length > n.Days {
		shape += fmt.Sprintf(" Book %d days, since past %d blocks are sold by the week.",
			length, limits.MaxDailyStepDays)
	}
	return shape
}

// BlockObstacles are the limits that no splitting or rounding of blocks gets round.
func BlockObstacles(instanceType string, count int, reason string) []string {
	var why reasons
	limits := catalog.Block
	if !slices.Contains(limits.Series, catalog.Series(instanceType)) {
		why.add("Blocks are sold only for P and Trn types.")
	}
	if count > limits.MaxTotalInstances {
		why.add(fmt.Sprintf("Blocks hold at most %d instances in all, %d in each.",
			limits.MaxTotalInstances, limits.MaxInstances))
	}
	if reason == ReasonSingleTenant {
		why.add("A block has default tenancy.")
	}
	return why
}

// BlockLengths are the days of the blocks that cover a need, one after another. The last is rounded up to what is sold.
func BlockLengths(needDays int) []int {
	var lengths []int
	for left := needDays; left > 0; left -= catalog.Block.MaxDurationDays {
		length := min(left, catalog.Block.MaxDurationDays)
		for !catalog.Block.ValidDuration(length) {
			length++
		}
		lengths = append(lengths, length)
	}
	return lengths
}

func calendarObstacles(n Need) (why reasons) {
	limits := catalog.CalendarMode
	if n.Days > limits.MaxDurationDays {
		why.add(fmt.Sprintf("It lasts at most %d days.", limits.MaxDurationDays))
	}
	if n.Count > limits.MaxInstances {
		why.add(fmt.Sprintf("It holds at most %d GPU VMs.", limits.MaxInstances))
	}
	return why
}
