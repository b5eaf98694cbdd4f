package file

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	// coveredService is a product code or a service's name whose instances Savings Plans cover.
	coveredService  = regexp.MustCompile(`(?i)ec2|elastic compute|sagemaker`)
	namesPlan       = regexp.MustCompile(`(?i)savings ?plan|^spend$`)
	namesPrepayment = regexp.MustCompile(`(?i)reserved|capacity ?block`)
)

// The reasons for which a running instance's line is no spend that a Savings Plan could cover.
const (
	isPrepaid      = "under Reserved Instances or other prepayment"
	isFree         = "with no cost, as in a Capacity Block"
	isOtherService = "of another service"
	hasNoPrice     = "under a Savings Plan with no On-Demand price"
)

// billPrices are the columns that say what a line cost, and what paid for it. One that is absent is none.
type billPrices struct {
	// billed and list find nothing where the bill lacks their column.
	billed, list amount
	currency     int
	// Only FOCUS has these. commitment is the columns that say which kind of commitment covers a line.
	commitment []int
	status     int

	// matches remembers what the patterns said of a cell.
	matches map[cellMatch]bool
}

type cellMatch struct {
	pattern *regexp.Regexp
	cell    string
}

func (p *billPrices) columns() []int {
	return slices.Concat(p.billed.columns, p.list.columns, p.commitment, []int{p.currency, p.status})
}

func (p *billPrices) match(pattern *regexp.Regexp, cell string) bool {
	matches, known := p.matches[cellMatch{pattern, cell}]
	if !known {
		matches = pattern.MatchString(cell)
		if len(p.matches) < mostRemembered && len(cell) <= longestName {
			p.matches[cellMatch{pattern, strings.Clone(cell)}] = matches
		}
	}
	return matches
}

func (r *reading) findPrices(s *sheet) error {
	amountIn := func(names ...string) amount {
		column := s.firstCalled(names...)
		if column == none {
			return amount{in: func([]string) (float64, bool, error) { return 0, false, nil }}
		}
		// A cost below 0 gives money back, and is no usage.
		isRefund := func(row []string) bool { return strings.HasPrefix(row[column], "-") }
		return r.columnAmount(s.table, column).without(isRefund)
	}
	p := &billPrices{
		billed:   amountIn("lineitemunblendedcost", "billedcost"),
		list:     amountIn("pricingpublicondemandcost", "listcost"),
		currency: s.firstCalled("lineitemcurrencycode", "billingcurrency"),
		status:   s.firstCalled("commitmentdiscountstatus"),
		matches:  map[cellMatch]bool{},
	}
	for _, name := range []string{"commitmentdiscountcategory", "commitmentdiscounttype", "commitmentdiscountid"} {
		p.commitment = append(p.commitment, except([]int{s.firstCalled(name)}, []int{none})...)
	}
	priced := slices.Concat(p.billed.columns, p.list.columns)
	switch {
	case len(priced) == 0 && s.bill.isFOCUS:
		return errors.New("the bill lacks the columns ListCost and BilledCost: export them too")
	case len(priced) == 0:
		return errors.New("the bill lacks the column line_item_unblended_cost: export it too")
	case r.spec.ValueColumn != "":
		return errors.New("a bill's spend is counted at On-Demand prices, from its own columns: leave out value_column")
	case len(p.billed.columns) == 0:
		s.caveats = append(s.caveats, "The bill has list prices and no billed costs, so an instance in a "+
			"Capacity Block may count. Export line_item_unblended_cost, or BilledCost.")
	}
	s.bill.prices = p
	s.amount.name = fmt.Sprintf("the dollars in %s where %q is a running instance",
		s.list(priced), s.header[s.bill.usageType])
	return nil
}

// coverage tells a line that a Savings Plan covers from one that another commitment has paid for.
func (b *billColumns) coverage(row []string) (byPlan, byOther bool) {
	p := b.prices
	if !b.isFOCUS {
		lineType := row[b.lineType]
		return strings.EqualFold(lineType, "SavingsPlanCoveredUsage"), strings.EqualFold(lineType, "DiscountedUsage")
	}
	isCommitted := strings.EqualFold(cellIn(row, b.pricing), "Committed")
	for _, column := range p.commitment {
		isCommitted = isCommitted || !isGap(row[column])
		byPlan = byPlan || p.match(namesPlan, row[column])
	}
	isUnused := strings.EqualFold(cellIn(row, p.status), "Unused")
	return byPlan, isCommitted && !byPlan || isUnused || p.match(namesPrepayment, row[b.usageType])
}

// onDemandCost is what a running instance's line would cost with no Savings Plan. It is 0, with the reason, for a
// line that no plan could cover. Of a list price and a negotiated one, it takes the lower.
func (b *billColumns) onDemandCost(row []string) (dollars float64, whyNone string, err error) {
	p := b.prices
	byPlan, byOther := b.coverage(row)
	service, currency := cellIn(row, b.service), cellIn(row, p.currency)
	switch {
	case service != "" && !p.match(coveredService, service):
		return 0, isOtherService, nil
	case byOther:
		return 0, isPrepaid, nil
	case currency != "" && !strings.EqualFold(currency, "USD"):
		return 0, "", fmt.Errorf("the line is in %.20q, and hourly_spend is in USD: export a bill in USD", currency)
	}
	billed, _, billedErr := p.billed.in(row)
	list, _, listErr := p.list.in(row)
	if billedErr != nil || listErr != nil {
		return 0, "", errors.Join(billedErr, listErr)
	}
	// A CUR bills a covered line in full, and negates that in another. FOCUS bills the plan in its place.
	saysNoPrice := len(p.billed.columns) == 0 || byPlan && (b.isFOCUS || billed == 0)
	switch {
	case saysNoPrice:
		dollars = list
	case list > 0:
		dollars = min(billed, list)
	default:
		dollars = billed
	}
	switch {
	case dollars > 0:
		return dollars, "", nil
	case byPlan:
		return 0, hasNoPrice, nil
	}
	return 0, isFree, nil
}

// countSpend adds a line that bills one of the pool's running instances, at its On-Demand price.
func (r *billRows) countSpend(s *sheet, row []string, when period, meaning lineMeaning) error {
	dollars, whyNone, err := s.bill.onDemandCost(row)
	if err != nil {
		return err
	}
	if whyNone != "" {
		r.spend.leaveOut(whyNone)
		return nil
	}
	instanceHours, _, err := s.amount.in(row)
	if err != nil || instanceHours == 0 {
		return err
	}
	r.spend.note(meaning.instanceType, r.pool)
	// The price is by the hour, so that a repeated line, or a second one for an instance's hour, adds nothing.
	price := dollars / instanceHours
	err = r.count(s, row, when, price)
	if byPlan, _ := s.bill.coverage(row); err != nil || !byPlan {
		return err
	}
	return r.spend.addCovered(s.bill, row, when, instanceHours, price)
}

// addCovered keeps its own count of repeats, since a line may restate as covered an hour that is already counted.
func (t *spendTally) addCovered(bill *billColumns, row []string, when period, instanceHours, price float64) error {
	if t.covered == nil {
		t.covered, t.coveredLines = map[int64]float64{}, newCountedLines()
	}
	instanceHours, err := t.coveredLines.uncounted(bill, row, when.start, instanceHours)
	t.covered[when.start-when.start%hourSeconds] += instanceHours * price
	return err
}

// markCovered says of each hour how much of it Savings Plans paid for.
func (t *spendTally) markCovered(series usage.Series) {
	for i := range series.Hours {
		hour := &series.Hours[i]
		start := series.Start.Unix() + int64(i)*hourSeconds
		hour.Covered = min(hour.Mean, decimal.Round(t.covered[start]))
	}
}

// spendTally is what became of the lines of running instances.
type spendTally struct {
	// leftOut counts them by the reason.
	leftOut map[string]int
	// counted has those of the pool's named types that had spend.
	counted []string
	// covered is the On-Demand dollars that Savings Plans paid for, by the start of their hour.
	covered      map[int64]float64
	coveredLines countedLines
}

func (t *spendTally) leaveOut(why string) {
	if t.leftOut == nil {
		t.leftOut = map[string]int{}
	}
	t.leftOut[why]++
}

func (t *spendTally) note(instanceType string, pool usage.Pool) {
	if len(pool.InstanceTypes) > 0 {
		t.counted = appendNew(t.counted, instanceType)
	}
}

func (t *spendTally) leftOutInWords() string {
	var parts []string
	for _, why := range slices.Sorted(maps.Keys(t.leftOut)) {
		parts = append(parts, words.Count(t.leftOut[why], "line")+" "+why)
	}
	return "Of running instances, these are left out: " + strings.Join(parts, "; ")
}

func (t *spendTally) caveats(pool usage.Pool) []string {
	caveats := []string{usage.SpendCaveat + " A bill's last two days may be incomplete."}
	if len(t.leftOut) > 0 {
		caveats = append(caveats, t.leftOutInWords()+".")
	}
	absent := slices.DeleteFunc(slices.Clone(pool.InstanceTypes), func(name string) bool {
		return slices.Contains(t.counted, strings.ToLower(name))
	})
	if len(absent) > 0 {
		caveats = append(caveats, fmt.Sprintf("No spend is of %s.", words.Some(absent)))
	}
	return caveats
}
