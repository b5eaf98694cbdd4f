package advice

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// steepFall is the share of the floor that a trend must take away for the advice to be to wait.
const steepFall = 0.25

// trendTests find a steady fall. Fewer weeks fall by chance more often, so they must fall further and more evenly.
var trendTests = []struct {
	weeks int
	// leastPairs is the share of all pairs of weeks in which the later is lower.
	leastPairs float64
	// leastFall is over all the weeks, as a share of the first one's low.
	leastFall float64
}{
	{weeks: 13, leastPairs: 0.7, leastFall: 0.03},
	{weeks: 4, leastPairs: 1, leastFall: 0.1},
}

// trend is a steady fall of each week's lowest hour, which a mean hides if the peaks rise.
type trend struct {
	weeks       int
	fallPerWeek float64
	// floor is where it leads by the time at.
	floor float64
	at    time.Time
}

// floorTrend is nil unless a trend leads under the floor within the longest usual term.
func (n need) floorTrend() *trend {
	if n.History == nil {
		return nil
	}
	termEnd := earlier(n.period.to, n.period.from.AddDate(0, 0, catalog.Block.MaxDurationDays))
	measuredTo := n.History.Start.Add(time.Duration(len(n.History.Hours)) * time.Hour)
	weeksAhead := span{from: measuredTo, to: termEnd}.hours() / weekHours
	allLows := weeklyLows(n.History.Hours)
	const fewestWeeks = 4
	if len(allLows) < fewestWeeks {
		return nil
	}
	for _, test := range trendTests {
		lows := allLows[max(0, len(allLows)-test.weeks):]
		fallPerWeek, fallingPairs := fallOf(lows)
		isSteady := fallingPairs >= test.leastPairs && fallPerWeek*float64(len(lows)-1) >= test.leastFall*lows[0]
		floor := math.Floor(max(0, lows[len(lows)-1]-fallPerWeek*weeksAhead))
		if isSteady && floor < math.Floor(*n.floor) {
			return &trend{weeks: len(lows), fallPerWeek: fallPerWeek, floor: floor, at: termEnd}
		}
	}
	return nil
}

// weeklyLows are oldest first, and the last week ends with the history. A week with no hour that counts has none.
func weeklyLows(hours []usage.Hour) []float64 {
	var lows []float64
	for week := range slices.Chunk(hours[len(hours)%weekHours:], weekHours) {
		low := math.Inf(1)
		for _, hour := range week {
			if hour.Present {
				low = min(low, hour.Min)
			}
		}
		if !math.IsInf(low, 1) {
			lows = append(lows, low)
		}
	}
	return lows
}

// fallOf takes the median over all pairs of weeks (Theil and Sen's slope), which one outage or one step does not move.
func fallOf(lows []float64) (perWeek, fallingPairs float64) {
	var falls decide.Demand
	falling := 0
	for i, first := range lows {
		for between, second := range lows[i+1:] {
			falls = append(falls, (first-second)/float64(between+1))
			if second < first {
				falling++
			}
		}
	}
	return falls.Percentile(0.5), float64(falling) / float64(len(falls))
}

func (n need) floorFallsSteeply() bool {
	return n.trend != nil && n.trend.floor < (1-steepFall)**n.floor
}

// trendSentences are empty if the order is under the trend's floor too.
func (n need) trendSentences() []string {
	held := n.mostHeld(n.period)
	if n.trend == nil || held+n.quantity() <= n.trend.floor {
		return nil
	}
	sentence := fmt.Sprintf("The weekly low has fallen by about %s a week for %d weeks. "+
		"At that pace the floor is %s on %s, which no figure here assumes.",
		words.Amount(n.trend.fallPerWeek, n.unit), n.trend.weeks, words.Amount(n.trend.floor, n.unit), date(n.trend.at))
	fits := int(decimal.Floor((n.trend.floor - held) / n.size))
	if fits > 0 {
		sentence += fmt.Sprintf(" To stay under it, ask with %s %d.", n.argument("instance_count"), fits)
	}
	return []string{sentence}
}
