package file

import (
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	runningUsage = regexp.MustCompile(`^(?:\w+-)?(?:BoxUsage|DedicatedUsage):(.+)$`)
	usageLines   = []string{"usage", "discountedusage", "savingsplancoveredusage"}
	// FOCUS has the type only in its description.
	describedType = regexp.MustCompile(`\b[a-z][a-z0-9-]*\.[a-z0-9-]*(?:large|metal|medium|small|micro|nano)[a-z0-9-]*`)
	notRunning    = regexp.MustCompile(`(?i)unused|reservation|spot`)
)

// billColumns are those of a Cost and Usage Report, or of a FOCUS export. One that is absent is none.
type billColumns struct {
	focus                                 bool
	start, end, amount, lineType, what    int
	region, zone, resource, unit, pricing int
	identity                              []int
}

func findBill(t table) *billColumns {
	called := func(names ...string) int {
		return slices.IndexFunc(t.header, func(cell string) bool { return slices.Contains(names, plain(cell)) })
	}
	b := &billColumns{
		focus: called("chargeperiodstart") != none,
		start: called("lineitemusagestartdate", "chargeperiodstart"), end: called("lineitemusageenddate", "chargeperiodend"),
		amount: called("lineitemusageamount", "consumedquantity"), lineType: called("lineitemlineitemtype", "chargecategory"),
		what: called("lineitemusagetype", "chargedescription"), region: called("productregioncode", "regionid"),
		zone: called("lineitemavailabilityzone", "availabilityzone"), resource: called("lineitemresourceid", "resourceid"),
		unit: called("consumedunit"), pricing: called("pricingcategory"),
	}
	if b.start == none || b.amount == none {
		return nil
	}
	// Costs are restated from one export to the next, so they are no part of what tells lines apart.
	b.identity = t.matching(func(column int) bool {
		name := plain(t.header[column])
		return slices.Contains([]int{b.lineType, b.what, b.zone, b.resource}, column) || strings.HasSuffix(name, "accountid") ||
			strings.HasSuffix(name, "arn") || slices.Contains([]string{"lineitemoperation", "commitmentdiscountid"}, name)
	})
	return b
}

func cell(row []string, column int) string {
	if column == none || isGap(row[column]) {
		return ""
	}
	return row[column]
}

// runningType is the instance type of a line that bills a running On-Demand instance, whatever discount applies.
func (b *billColumns) runningType(row []string) string {
	if !slices.Contains(usageLines, strings.ToLower(row[b.lineType])) {
		return ""
	}
	if !b.focus {
		if match := runningUsage.FindStringSubmatch(row[b.what]); match != nil {
			return match[1]
		}
		return ""
	}
	hours := slices.Contains([]string{"hours", "hour", "hrs"}, strings.ToLower(cell(row, b.unit)))
	if !hours || !strings.HasPrefix(cell(row, b.resource), "i-") || notRunning.MatchString(row[b.what]) || strings.EqualFold(cell(row, b.pricing), "Dynamic") {
		return ""
	}
	return describedType.FindString(row[b.what])
}

func (b *billColumns) inPool(row []string, pool usage.Pool) bool {
	zone := cell(row, b.zone)
	inRegion := pool.Region == "" || cell(row, b.region) == pool.Region || cell(row, b.region) == "" && strings.HasPrefix(zone, pool.Region)
	return inRegion && (len(pool.Zones) == 0 || slices.Contains(pool.Zones, zone))
}

// billRowsSum adds up the instance-hours of a bill.
type billRowsSum struct {
	pool  usage.Pool
	hours usage.Hourly
	// billed is what each line, and each instance in each hour, has added so far.
	billed      map[uint64]float64
	seed        maphash.Seed
	key         []byte
	first, last int64
	repeats     int
}

func newBillRowsSum(pool usage.Pool) *billRowsSum {
	return &billRowsSum{pool: pool, hours: usage.Hourly{}, billed: map[uint64]float64{}, seed: maphash.MakeSeed()}
}

func (s *billRowsSum) add(sh *sheet, row []string) error {
	b := sh.bill
	switch {
	case b.end == none || b.lineType == none || b.what == none || b.focus && (b.resource == none || b.unit == none):
		return errors.New("the bill lacks a column: a CUR needs the usage end date, usage type and line item type, and FOCUS its period, category, description, unit and resource ID")
	case len(s.pool.UnitsPerInstance) == 0 || s.pool.Region == "":
		return errors.New("a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	start, _, startErr := sh.timeIn(row, b.start)
	end, _, endErr := sh.timeIn(row, b.end)
	if err := errors.Join(startErr, endErr); err != nil {
		return err
	}
	hourly := end-start <= 3600
	if hourly && (s.first == 0 || start < s.first) {
		s.first = start
	}
	if hourly {
		s.last = max(s.last, start)
	}
	units := s.pool.UnitsPerInstance[b.runningType(row)]
	if !selects(sh.filters, row) || units == 0 || !b.inPool(row, s.pool) {
		return nil
	}
	if !hourly {
		return fmt.Errorf("the line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity", (end-start)/3600)
	}
	amount, _, err := sh.value.evaluate(&sh.table, row, sh.numbers)
	if err != nil {
		return err
	}
	amount = s.unbilled(b, row, start, amount)
	return s.hours.Add(time.Unix(start, 0), amount*units, amount*units)
}

// unbilled is the part of a line that no earlier line has counted. An instance runs for at most an hour in an hour.
func (s *billRowsSum) unbilled(b *billColumns, row []string, start int64, amount float64) float64 {
	s.key = fmt.Appendf(s.key[:0], "%d ", start)
	instance := maphash.Bytes(s.seed, append(s.key, cell(row, b.resource)...))
	line := maphash.Bytes(s.seed, fmt.Append(appendKey(s.key, row, b.identity), amount))
	if _, repeated := s.billed[line]; repeated {
		s.repeats++
		return 0
	}
	if s.billed[line] = amount; strings.HasPrefix(cell(row, b.resource), "i-") {
		amount = min(amount, 1-s.billed[instance])
		s.billed[instance] += amount
	}
	return max(0, amount)
}

func (s *billRowsSum) series() (usage.Series, error) {
	if len(s.hours) == 0 {
		return usage.Series{}, fmt.Errorf("no line bills a running %s in %s: check the pool", strings.Join(s.pool.InstanceTypes, " or "), s.pool.Region)
	}
	series, err := s.hours.Series(time.Unix(s.first, 0), time.Unix(s.last+3600, 0), usage.HourlyMeans)
	series.Caveats = []string{"A bill counts instances that ran, busy or not. Spot and idle reservation hours are left out, and its last two days may be incomplete."}
	if s.repeats > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf("Repeats count once: %s left out.", words.Count(s.repeats, "line")))
	}
	return series, err
}
