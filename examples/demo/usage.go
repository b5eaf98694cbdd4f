package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// generatedUsage is 100 made-up days of a serving fleet, with daily and weekly cycles and one short dip.
func generatedUsage(now time.Time) []byte {
	const hours, dip = 100 * 24, 31 * 24
	random := rand.New(rand.NewPCG(1, 1))
	csv := bytes.NewBufferString("# Generated for the demo. This is not real usage.\ntime,gpus\n")
	for back := hours; back > 0; back-- {
		at := now.UTC().Truncate(time.Hour).Add(-time.Duration(back) * time.Hour)
		busy := 1 - math.Cos(2*math.Pi*float64(at.Hour()-6)/24)
		if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
			busy /= 3
		}
		gpus := 40 + int(busy*16) + random.IntN(6)
		if back == dip || back == dip+1 {
			gpus = 32
		}
		fmt.Fprintf(csv, "%s,%d\n", at.Format(time.RFC3339), gpus)
	}
	return csv.Bytes()
}
