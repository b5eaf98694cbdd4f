package advice

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	weekHours = 7 * 24
	// wellUnder is the share of the usual demand below which recent demand has dropped.
	wellUnder = 0.85
)

// outlook is the demand that is priced.
type outlook struct {
	demand decide.Demand
	// recentHours is how many of the last hours it goes by. It is 0 for the whole window.
	recentHours int
}

// outlookOf is the window's demand, unless the last days or hours are well under it.
// The window's would then hide the downside: half of a demand that is gone may still fill the order.
func outlookOf(history usage.History) outlook {
	lowest := outlook{demand: history.Means()}
	week := usualWeek(history.Hours)
	candidates := []outlook{
		{demand: meansOf(lastHours(history.Hours, weekHours)), recentHours: weekHours},
		{demand: scaledToLast(24, week, history), recentHours: 24},
		{demand: scaledToLast(6, week, history), recentHours: 6},
	}
	// One hour is mostly noise, unless it is the one that sets the floor.
	if history.Hours[len(history.Hours)-1].Mean <= slices.Min(lowest.demand) {
		candidates = append(candidates, outlook{demand: scaledToLast(1, week, history), recentHours: 1})
	}
	for _, recent := range candidates {
		if len(recent.demand) > 0 && recent.demand.Mean() < wellUnder*lowest.demand.Mean() {
			lowest = recent
		}
	}
	return lowest
}

func lastHours(hours []usage.Hour, count int) []usage.Hour { return hours[max(0, len(hours)-count):] }

func meansOf(hours []usage.Hour) decide.Demand { return usage.History{Hours: hours}.Means() }

// usualWeek is each hour's median over the weeks before the last, newest hour first. It is nil if an hour has none.
func usualWeek(hours []usage.Hour) decide.Demand {
	var week decide.Demand
	for ago := range weekHours {
		var sameHours decide.Demand
		for i := len(hours) - 1 - ago - weekHours; i >= 0; i -= weekHours {
			if hours[i].Present {
				sameHours = append(sameHours, hours[i].Mean)
			}
		}
		if len(sameHours) == 0 {
			return nil
		}
		week = append(week, sameHours.Percentile(0.5))
	}
	return week
}

// scaledToLast is the usual week, lowered as far as the last hours are under the same hours of that week.
// It is nil if they are not well under them, so a night or a weekend is no drop.
func scaledToLast(count int, week decide.Demand, history usage.History) decide.Demand {
	if week == nil {
		return nil
	}
	var recent, usual float64
	for ago := range count {
		hour := history.Hours[len(history.Hours)-1-ago]
		if hour.Present {
			recent += hour.Mean
			usual += week[ago]
		}
	}
	if recent >= wellUnder*usual {
		return nil
	}
	// No hour is put lower than any that was seen.
	lowestSeen := slices.Min(history.Means())
	var scaled decide.Demand
	for _, mean := range week {
		scaled = append(scaled, max(lowestSeen, mean*recent/usual))
	}
	return scaled
}

func (o outlook) recentInWords() string {
	if o.recentHours == weekHours {
		return "the last 7 days"
	}
	return "the last " + words.Count(o.recentHours, "hour")
}

func (n need) dropReasons() []string {
	if n.recentHours == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Demand has dropped. Every figure goes by the level of %s, a mean of %s, "+
		"and not by the window's mean of %s.", n.recentInWords(),
		words.Amount(n.demand.Mean(), n.unit), words.Number(decide.Demand(n.History.Means()).Mean()))}
}

func (n need) outlookCaveats() []string {
	switch {
	case n.History == nil:
		return nil
	case n.recentHours > 0:
		return []string{fmt.Sprintf("Demand has dropped, and the period's is taken to stay at the level of %s, with "+
			"the burst there on demand. Find out why before you order: it may drop further.", n.recentInWords())}
	}
	return []string{fmt.Sprintf("The period's demand is taken to be like the %s that were measured, "+
		"and the burst to be there on demand.", words.Count(len(n.History.Hours)/24, "day"))}
}
