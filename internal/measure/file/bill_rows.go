package file

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const hourSeconds = 3600

// billRows adds up the instance-hours of a bill.
type billRows struct {
	pool  usage.Pool
	hours usage.Hourly
	// first and last are the starts of the earliest and the latest hourly line, of any service.
	first, last int64

	// A bill has millions of lines, so lines and instance-hours are remembered by their hashes.
	seed      maphash.Seed
	key       []byte
	seenLines map[uint64]bool
	// hourUsed is the share of each instance's hour that has been counted.
	hourUsed map[uint64]float64
	repeats  int
}

func newBillRows(pool usage.Pool) *billRows {
	return &billRows{
		pool:      pool,
		hours:     usage.Hourly{},
		first:     math.MaxInt64,
		seed:      maphash.MakeSeed(),
		seenLines: map[uint64]bool{},
		hourUsed:  map[uint64]float64{},
	}
}

func (r *billRows) add(s *sheet, row []string) error {
	bill := s.bill
	if !bill.complete() {
		return errors.New("the bill lacks a column: a CUR needs the usage end date, usage type and line item type, " +
			"and FOCUS its period, category, description, unit and resource ID")
	}
	if !r.pool.Named() {
		return errors.New(
			"a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	from, startErr := s.timeIn(row, bill.start)
	to, endErr := s.timeIn(row, bill.end)
	err := errors.Join(startErr, endErr)
	if err != nil {
		return err
	}
	start, seconds := from.earlier, to.earlier-from.earlier
	hourly := seconds <= hourSeconds
	if hourly {
		r.first = min(r.first, start)
		r.last = max(r.last, start)
	}

	unitsPerInstance := r.pool.UnitsPerInstance[bill.runningType(row)]
	if !s.selects(row) || unitsPerInstance == 0 || !bill.inPool(row, r.pool) {
		return nil
	}
	if !hourly {
		return fmt.Errorf(
			"the line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity",
			seconds/hourSeconds)
	}
	instanceHours, _, err := s.amountIn(row)
	if err != nil {
		return err
	}
	units := r.uncounted(bill, row, start, instanceHours) * unitsPerInstance
	return r.hours.Add(time.Unix(start, 0), units, units)
}

// uncounted is the part of a line that no earlier line has counted.
func (r *billRows) uncounted(bill *billColumns, row []string, start int64, instanceHours float64) float64 {
	r.key = fmt.Appendf(r.key[:0], "%d %v ", start, instanceHours)
	r.key = appendKey(r.key, row, bill.identity)
	line := maphash.Bytes(r.seed, r.key)
	if r.seenLines[line] {
		r.repeats++
		return 0
	}
	r.seenLines[line] = true

	id := bill.instanceID(row)
	if id == "" {
		return instanceHours
	}
	// An instance runs for at most an hour in an hour, however many lines bill it.
	r.key = fmt.Appendf(r.key[:0], "%d %s", start, id)
	instanceHour := maphash.Bytes(r.seed, r.key)
	counted := min(instanceHours, 1-r.hourUsed[instanceHour])
	r.hourUsed[instanceHour] += counted
	return max(0, counted)
}

func (r *billRows) series() (usage.Series, error) {
	if len(r.hours) == 0 {
		return usage.Series{}, fmt.Errorf("no line bills a running %s in %s: check the pool",
			strings.Join(r.pool.InstanceTypes, " or "), r.pool.Region)
	}
	series, err := r.hours.Series(time.Unix(r.first, 0), time.Unix(r.last+hourSeconds, 0), usage.HourlyMeans)
	series.Caveats = []string{"A bill counts instances that ran, busy or not. " +
		"Spot and idle reservation hours are left out, and its last two days may be incomplete."}
	if r.repeats > 0 {
		series.Caveats = append(series.Caveats,
			fmt.Sprintf("Repeats count once: %s left out.", words.Count(r.repeats, "line")))
	}
	return series, err
}
