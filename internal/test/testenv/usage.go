package testenv

import (
	"fmt"
	"strings"
	"time"
)

// Usage is a generated CSV of 100 days up to the last whole hour, whose floor is the given number of GPUs.
func Usage(floor int) string { return UsageOver(100, floor) }

// UsageOver is Usage for any number of days.
func UsageOver(days, floor int) string {
	var csv strings.Builder
	csv.WriteString("time,gpus\n")
	end := time.Now().UTC().Truncate(time.Hour)
	for back := days * 24; back > 0; back-- {
		fmt.Fprintf(&csv, "%s,%d\n", end.Add(-time.Duration(back)*time.Hour).Format(time.RFC3339), floor+back%24)
	}
	return csv.String()
}
