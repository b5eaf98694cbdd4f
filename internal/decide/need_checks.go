package decide

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const (
	// mostInstances is far beyond any one order, so a larger count is a slip.
	mostInstances = 10_000
	// ScarceLeadDays is how early a scarce type is reserved. It leaves time to try again, or to book a block instead.
	ScarceLeadDays = 14
)

// CheckCount refuses a count of instances that no one can order.
func CheckCount(count int) error {
	if count < 0 || count > mostInstances {
		return fmt.Errorf("%d instances cannot be ordered: the most is %d. "+
			"Check that the figure counts instances, and that the unit is right", count, mostInstances)
	}
	return nil
}

// CheckStart refuses a day that has passed.
func CheckStart(start, now time.Time) error {
	today := now.UTC().Truncate(days(1))
	if start.Before(today) {
		return fmt.Errorf("the start, %s, is in the past: give %s or later",
			start.UTC().Format(time.DateOnly), today.Format(time.DateOnly))
	}
	return nil
}

// CheckInstanceType refuses an AWS type that the catalog lacks, and names the nearest that it has.
func CheckInstanceType(instanceType string) error {
	_, known := catalog.Lookup(instanceType)
	if known {
		return nil
	}
	const mostSlips = 2
	remedy := "write it like p5.48xlarge"
	fewest := mostSlips + 1
	for _, candidate := range slices.Sorted(maps.Keys(catalog.Shapes())) {
		slips := levenshtein.Distance(strings.ToLower(instanceType), candidate, nil)
		if slips < fewest {
			fewest = slips
			remedy = "did you mean " + candidate + "?"
		}
	}
	return fmt.Errorf("%q is not a known instance type: %s", instanceType, remedy)
}

// Scarce is true of a type that may not be there on the day: one with accelerators, or one that the catalog lacks.
func Scarce(instanceType string) bool {
	shape, known := catalog.Lookup(instanceType)
	return !known || shape.GPUs > 0
}
