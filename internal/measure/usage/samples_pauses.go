package usage

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// shortestPause is the seconds that Prometheus itself bridges, so a shorter gap is only a missed scrape.
const shortestPause = 300

// pauseCaveats tells of the times when every series fell silent, for too short a time to leave an hour missing.
// Such hours are judged by the samples that they have, which errs high if silence means that nothing ran.
func (s *SampleSum) pauseCaveats(first, end int64) []string {
	tolerated := max(shortestPause, jitterTolerance*s.usualStep())
	pauses := 0
	var longest, longestFrom, previous int64
	for number := first; number < end; number++ {
		hour := s.hours[number]
		if hour == nil {
			previous = 0
			continue
		}
		for _, next := range hour.instants {
			gap := next.at - previous
			if previous > 0 && float64(gap) > tolerated {
				pauses++
				if gap > longest {
					longest, longestFrom = gap, previous
				}
			}
			previous = next.at
		}
	}
	if pauses == 0 {
		return nil
	}
	return []string{fmt.Sprintf(
		"The samples have %s that no missing hour shows, the longest %d minutes from %s. "+
			"If nothing ran then, the true floor is 0: export a 0 when idle.",
		words.Count(pauses, "pause"), longest/60, stamp(time.Unix(longestFrom, 0)))}
}

// usualStep is the median of the hours' finest steps.
func (s *SampleSum) usualStep() float64 {
	steps := []float64{}
	for _, hour := range s.hours {
		steps = append(steps, hour.finestStep)
	}
	if len(steps) == 0 {
		return unknownStep
	}
	slices.Sort(steps)
	return steps[(len(steps)-1)/2]
}
