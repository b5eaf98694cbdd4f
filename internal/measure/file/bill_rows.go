package file

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const hourSeconds = 3600

var errCoarseBill = errors.New("the bill is coarser than hourly: export it with hourly granularity")

// billRows adds up the instance-hours of a bill.
type billRows struct {
	pool usage.Pool
	// places are the pool's zones, or else its region. Spend may have neither, and is then of every place.
	places []string
	// units are by the start of their hour.
	units map[int64]*float64
	// latestUnits are those of latestHour, which most lines share with the line before.
	latestUnits *float64
	latestHour  int64
	counted     countedLines
	// first and last are the starts of the earliest and the latest hourly usage line, of any service.
	first, last int64

	// A bill has millions of lines and few different times and usage types, so each is read once.
	times    map[string]int64
	meanings map[string]lineMeaning
	// previous is the period of the line before, which most lines share.
	previous                   period
	previousStart, previousEnd string

	// These say why lines that name the pool's types did not count.
	sawKind     [lineKinds]bool
	otherPlaces []string
	sawCoarse   bool
	unknown     unknownLines
	spend       spendTally
}

func newBillRows(pool usage.Pool) *billRows {
	places := pool.Zones
	if len(places) == 0 {
		places = strings.Fields(pool.Region)
	}
	return &billRows{
		pool:     pool,
		places:   places,
		units:    map[int64]*float64{},
		counted:  newCountedLines(),
		first:    math.MaxInt64,
		times:    map[string]int64{},
		meanings: map[string]lineMeaning{},
	}
}

// period is when a line's usage was, in Unix seconds.
type period struct{ start, end int64 }

func (p period) isHourly() bool { return p.end-p.start <= hourSeconds }

func (p period) checkIsHourly() error {
	if p.isHourly() {
		return nil
	}
	return fmt.Errorf(
		"the line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity",
		(p.end-p.start)/hourSeconds)
}

func (r *billRows) add(s *sheet, row []string) error {
	bill := s.bill
	// Fees and credits are no usage, and a Savings Plan's fee may be billed for hours that are still to come.
	if !isUsageLine(row[bill.lineType]) {
		r.noteIfUnknown(s, row)
		return nil
	}
	when, err := r.cover(s, row)
	if err != nil {
		return err
	}
	meaning := r.meaningOf(bill, row)
	r.sawKind[meaning.kind] = true
	if meaning.kind != runningLine || !s.selects(row) || !r.isInPool(bill.placeOf(row, meaning, r.pool)) {
		return nil
	}
	if bill.prices != nil {
		return r.countSpend(s, row, when, meaning)
	}
	return r.count(s, row, when, meaning.unitsPerInstance)
}

// noteIfUnknown counts a line that only its unknown type keeps from counting.
func (r *billRows) noteIfUnknown(s *sheet, row []string) {
	if !s.bill.hasUnknownType(row) {
		return
	}
	meaning := r.meaningOf(s.bill, row)
	if meaning.kind == runningLine && s.selects(row) && r.isInPool(s.bill.placeOf(row, meaning, r.pool)) {
		r.unknown.add(row[s.bill.lineType])
	}
}

// cover notes the period of a usage line of any service.
func (r *billRows) cover(s *sheet, row []string) (period, error) {
	startCell, endCell := row[s.bill.start], row[s.bill.end]
	if startCell != "" && startCell == r.previousStart && endCell == r.previousEnd {
		return r.previous, nil
	}
	start, startErr := r.timeIn(s, row, s.bill.start)
	end, endErr := r.timeIn(s, row, s.bill.end)
	if startErr != nil || endErr != nil {
		return period{}, errors.Join(startErr, endErr)
	}
	r.previous, r.previousStart, r.previousEnd = period{start: start, end: end}, startCell, endCell
	if r.previous.isHourly() {
		r.first = min(r.first, start)
		r.last = max(r.last, start)
	} else {
		r.sawCoarse = true
	}
	return r.previous, nil
}

// count adds a line that bills one of the pool's running instances.
func (r *billRows) count(s *sheet, row []string, when period, unitsPerInstance float64) error {
	err := when.checkIsHourly()
	if err != nil {
		return err
	}
	instanceHours, _, err := s.amount.in(row)
	if err != nil {
		return err
	}
	instanceHours, err = r.counted.uncounted(s.bill, row, when.start, instanceHours)
	*r.unitsAt(when.start) += instanceHours * unitsPerInstance
	return err
}

func (r *billRows) unitsAt(at int64) *float64 {
	hour := at - at%hourSeconds
	if r.latestUnits == nil || hour != r.latestHour {
		if r.units[hour] == nil {
			r.units[hour] = new(0.0)
		}
		r.latestUnits, r.latestHour = r.units[hour], hour
	}
	return r.latestUnits
}

func (r *billRows) coverAs(whole *reading) { r.first, r.last = whole.bills.first, whole.bills.last }

func (r *billRows) isEmpty() bool { return len(r.units) == 0 }

func (r *billRows) bytes() int {
	const bytesInEntry = 32
	covered := len(r.spend.covered) + r.spend.coveredLines.entries() + r.spend.coveredLines.onlyParts
	return (len(r.units) + r.counted.entries() + r.counted.onlyParts + covered) * bytesInEntry
}

func (r *billRows) timeIn(s *sheet, row []string, column int) (int64, error) {
	at, known := r.times[row[column]]
	if known {
		return at, nil
	}
	parsed, err := s.timeIn(row, column)
	if err == nil {
		remember(r.times, row[column], parsed.earlier)
	}
	return parsed.earlier, err
}

func (r *billRows) meaningOf(bill *billColumns, row []string) lineMeaning {
	usageType := row[bill.usageType]
	meaning, known := r.meanings[usageType]
	if !known {
		meaning = bill.meaningOf(usageType).forPool(r.pool)
		remember(r.meanings, usageType, meaning)
	}
	meaning.kind = bill.kindOf(row, meaning)
	return meaning
}

func (r *billRows) isInPool(place string) bool {
	isThere := func(wanted string) bool { return strings.EqualFold(wanted, place) }
	if len(r.places) == 0 || slices.ContainsFunc(r.places, isThere) {
		return true
	}
	if len(r.otherPlaces) < mostOthersListed && !slices.Contains(r.otherPlaces, place) {
		r.otherPlaces = append(r.otherPlaces, strings.Clone(place))
	}
	return false
}

func (r *billRows) isOnlyCoarse() bool { return r.sawCoarse && r.first == math.MaxInt64 }

func (r *billRows) sawRunning() bool { return r.sawKind[runningLine] }

func (r *billRows) series() (usage.Series, error) {
	if r.isEmpty() {
		return usage.Series{}, r.errNoLines()
	}
	hours := usage.Hourly{}
	for start, units := range r.units {
		err := hours.Add(time.Unix(start, 0), *units, *units)
		if err != nil {
			return usage.Series{}, err
		}
	}
	series, err := hours.Series(time.Unix(r.first, 0), time.Unix(r.last+hourSeconds, 0), usage.HourlyMeans)
	series.Caveats = []string{"A bill counts instances that ran, busy or not. " +
		"Spot and idle reservation hours are left out, and its last two days may be incomplete."}
	if r.pool.CountsSpend() {
		series.Caveats = r.spend.caveats(r.pool)
		r.spend.markCovered(series)
	}
	if r.counted.repeats > 0 {
		series.Caveats = append(series.Caveats,
			fmt.Sprintf("Repeats count once: %s left out.", words.Count(r.counted.repeats, "line")))
	}
	if r.unknown.count > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf("Lines whose type is not known (%s) are left out (%s). "+
			"If they are usage, the floor may be too low: export the bill again.",
			listSome(r.unknown.types), words.Count(r.unknown.count, "line")))
	}
	if r.sawKind[sageMakerLine] {
		series.Caveats = append(series.Caveats,
			"SageMaker's lines are left out. To count them, "+r.sageMakerRemedy()+".")
	}
	if slices.Contains(r.otherPlaces, "") {
		series.Caveats = append(series.Caveats, "Lines that do not say where the instance ran are left out.")
	}
	return series, err
}

// errNoLines names what became of the lines that came nearest to counting.
func (r *billRows) errNoLines() error {
	types := cmp.Or(strings.Join(r.pool.InstanceTypes, " or "), "instance")
	places := cmp.Or(strings.Join(r.places, " or "), "any region")
	var cause string
	switch {
	case r.isOnlyCoarse():
		return errCoarseBill
	case len(r.spend.leftOut) > 0:
		return fmt.Errorf("no line bills usage that a Savings Plan could cover. %s", r.spend.leftOutInWords())
	case r.unknown.count > 0:
		cause = fmt.Sprintf("the type of its lines is not known (%s): export the bill again", listSome(r.unknown.types))
	case slices.Equal(r.otherPlaces, []string{""}):
		cause = "its lines do not say where they ran: export the columns of the region and the availability zone"
	case len(r.otherPlaces) > 0:
		cause = fmt.Sprintf("those that ran were in %s: correct the pool", listSome(r.otherPlaces))
	case r.sawRunning():
		cause = "none passes every filter together: check where"
	case r.sawKind[sageMakerLine]:
		cause = "the lines of that type are SageMaker's, which an EC2 reservation cannot serve: to count them, " +
			r.sageMakerRemedy()
	case r.sawKind[spotLine] || r.sawKind[idleReservationLine]:
		cause = "the lines of that type are for Spot or for idle reservations, which are no floor to commit to"
	case r.sawKind[otherChargeLine]:
		cause = "the lines of that type are other charges, or name no instance: export the bill with resource IDs"
	default:
		cause = "no usage line names that type: check the pool, and the bill's accounts and period"
	}
	return fmt.Errorf("no line bills a running %s in %s, since %s", types, places, cause)
}

func (r *billRows) sageMakerRemedy() string {
	if len(r.pool.InstanceTypes) == 0 {
		return "name their types in instance_types, such as ml.p5.48xlarge"
	}
	var names []string
	for _, instanceType := range r.pool.InstanceTypes {
		names = append(names, catalog.SageMakerPrefix+strings.TrimPrefix(instanceType, catalog.SageMakerPrefix))
	}
	return "set instance_types to " + strings.Join(names, ",")
}
