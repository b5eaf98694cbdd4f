package advice

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

const (
	// mostDays is five years, which no product and no history reaches.
	mostDays = 5 * daysPerYear
	// mostRate is dollars for an instance and hour. It is far above any price, and keeps the sums finite.
	mostRate = 100_000
)

// WeakEvidenceError is the refusal of a history that the gate would deny.
type WeakEvidenceError struct {
	// Weaknesses are sentences, each with its remedy.
	Weaknesses []string
}

func (e *WeakEvidenceError) Error() string {
	return "no advice, since the gate would deny this evidence (weak_floor):\n  " + strings.Join(e.Weaknesses, "\n  ")
}

func (r Request) validate(now time.Time) error {
	err := cmp.Or(r.CheckNeed(now), r.checkHistory(), r.checkPrices(), r.checkHeld())
	if err != nil {
		return err
	}
	var weaknesses []string
	switch {
	case r.Reviewers != nil:
		weaknesses = r.Reviewers.Weaknesses
	case r.History != nil:
		weaknesses = decide.Weaknesses(*r.History, now)
	}
	if len(weaknesses) > 0 {
		return &WeakEvidenceError{Weaknesses: weaknesses}
	}
	return nil
}

// CheckNeed refuses the dates, count and place, which can be judged before anything is measured.
func (r Request) CheckNeed(now time.Time) error {
	if r.Days < 1 || r.Days > mostDays {
		return fmt.Errorf("the duration is %d days: give from 1 to %d", r.Days, mostDays)
	}
	return cmp.Or(decide.CheckStart(r.Start, now), decide.CheckCount(r.Count), r.Pool.check())
}

func (p Pool) check() error {
	if p.Region != "" && !slices.Contains(catalog.Regions["aws"], p.Region) {
		return fmt.Errorf("%q is not a region of AWS: write it like us-east-1", p.Region)
	}
	for _, zone := range append([]string{p.Zone}, p.Zones...) {
		inRegion := RegionOf(zone) == p.Region || IsZoneID(zone)
		if zone != "" && p.Region != "" && !inRegion {
			return fmt.Errorf("%q is not a zone of %s: write it like %[2]sa", zone, p.Region)
		}
	}
	return nil
}

func (r Request) checkHistory() error {
	switch {
	case r.History == nil && r.Count == 0:
		return errors.New("give usage to measure, or a count of instances")
	case r.History == nil:
		return nil
	case r.History.Unit == "hourly_spend":
		return errors.New("advice is for instances, and this history is in dollars: size a Savings Plan with a ladder")
	case len(r.History.Means()) == 0:
		return errors.New("the history has no hour that counts")
	case UnitsPerInstance(r.History, r.Pool.InstanceType) == 0:
		return fmt.Errorf("the history was not measured for %s: add it to the floor's instance types",
			r.Pool.InstanceType)
	}
	return nil
}

func (r Request) checkHeld() error {
	const mostHeld = 1e9
	for _, holding := range r.Held {
		if math.IsNaN(holding.Count) || holding.Count < 0 || holding.Count > mostHeld {
			return fmt.Errorf("%s comes to %v instances: give a count, from 0 up", holding.Source, holding.Count)
		}
		if holding.Start != nil && holding.End != nil && holding.End.Before(*holding.Start) {
			return fmt.Errorf("%s ends on %s, before it starts on %s: swap the dates",
				holding.Source, date(*holding.End), date(*holding.Start))
		}
	}
	return nil
}

func (r Request) checkPrices() error {
	for _, rate := range r.allRates() {
		if math.IsNaN(rate.InstanceHour) || rate.InstanceHour < 0 || rate.InstanceHour > mostRate {
			return fmt.Errorf("%s comes to $%v for an instance and hour: give the price of one hour",
				rate.Source, rate.InstanceHour)
		}
	}
	for _, term := range slices.Concat(r.Prices.SavingsPlans, r.Prices.ReservedInstances) {
		if term.Years != 1 && term.Years != 3 {
			return errors.New("a Savings Plan or a Reserved Instance runs for 12 or 36 months: " +
				"give any other term as a quote")
		}
	}
	names := map[string]bool{}
	for _, quote := range r.Quotes {
		if !quote.Rate.known() || quote.Days < 0 || quote.Days > mostDays {
			return fmt.Errorf("the quote %q needs a rate above 0, and a term of at most %d days", quote.Name, mostDays)
		}
		if names[quoteName(quote)] {
			return fmt.Errorf("two quotes are named %q: give each a name of its own", quote.Name)
		}
		names[quoteName(quote)] = true
	}
	return nil
}

func (r Request) allRates() []Rate {
	rates := []Rate{r.Prices.OnDemand, r.Prices.Block}
	for _, term := range slices.Concat(r.Prices.SavingsPlans, r.Prices.ReservedInstances) {
		rates = append(rates, term.Rate)
	}
	for _, quote := range r.Quotes {
		rates = append(rates, quote.Rate)
	}
	return rates
}
