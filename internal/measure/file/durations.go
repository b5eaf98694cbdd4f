package file

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	// durationName captures the unit. A time limit or a wall time is what was asked for, so it is not among these.
	durationName = regexp.MustCompile(`^(?:job)?(?:duration|runtime|runningtime|elapsed|elapsedtime)(?:raw|in)?` +
		`(|s|secs?|seconds|ms|millis|milliseconds|us|microseconds|ns|nanoseconds|m|mins?|minutes|h|hrs?|hours|d|days)$`)
	// clockDuration is such as 06:00:00, Slurm's 1-06:00:00 and pandas' "1 days 06:00:00".
	clockDuration = regexp.MustCompile(`(?i)^(?:(\d{1,5})(?:-| days?,? ))?(\d{1,7}):(\d\d):(\d\d)(?:\.\d+)?$`)

	secondsIn = map[string]float64{
		"nanoseconds": 1e-9, "microseconds": 1e-6, "milliseconds": 1e-3,
		"seconds": 1, "minutes": 60, "hours": hourSeconds, "days": daySeconds,
	}
	// unitsByEnding has the last word of a column's name.
	unitsByEnding = map[string]string{
		"ns": "nanoseconds", "us": "microseconds",
		"ms": "milliseconds", "millis": "milliseconds", "s": "seconds", "sec": "seconds", "secs": "seconds",
		"raw": "seconds", "m": "minutes", "min": "minutes", "mins": "minutes",
		"h": "hours", "hr": "hours", "hrs": "hours", "d": "days",
	}
)

// DurationUnits lists the values of Spec.DurationUnit.
func DurationUnits() []string { return slices.Sorted(maps.Keys(secondsIn)) }

func (s *sheet) findDuration(spec Spec) error {
	candidates := s.named(durationName)
	// sacct's Elapsed and ElapsedRaw are one duration.
	if raw := s.firstCalled("elapsedraw"); raw != none {
		candidates = []int{raw}
	}
	column, err := s.columnOrOnly("duration_column", spec.DurationColumn, candidates)
	if err != nil {
		return err
	}
	unit := cmp.Or(spec.DurationUnit, durationUnitOf(s.header[column]))
	if unit == "" && s.mostly(column, looksLikeNumber) {
		// Beside times in milliseconds, to take a duration for seconds could make it a thousand times too long.
		if s.mostly(s.timeColumns()[0], isFinerThanUnixSeconds) {
			return fmt.Errorf("%q does not say its unit, and the times are finer than seconds: set duration_unit",
				s.header[column])
		}
		s.caveats = append(s.caveats,
			fmt.Sprintf("%q is taken to be in seconds. If it is not, set duration_unit.", s.header[column]))
	}
	s.duration = s.durationIn(column, cmp.Or(unit, "seconds"), spec.DecimalSeparator)
	return nil
}

func durationUnitOf(name string) string {
	words := strings.Fields(wordsOf(name))
	ending := ""
	if match := durationName.FindStringSubmatch(bareName(name)); match != nil {
		ending = match[1]
	}
	if ending == "" && len(words) > 0 {
		ending = words[len(words)-1]
	}
	if secondsIn[ending] > 0 {
		return ending
	}
	return unitsByEnding[ending]
}

func isFinerThanUnixSeconds(cell string) bool {
	number, isNumber := plainNumber(cell, true)
	return isNumber && number >= firstUnixSecond*1e3
}

// durationIn reads a column as seconds. The unit is for the cells that are plain numbers.
func (s *sheet) durationIn(column int, unit, decimalSeparator string) amount {
	spelling := newNumbers(s.table, decimalSeparator, []int{column})
	name := strconv.Quote(s.header[column])
	if s.mostly(column, looksLikeNumber) {
		name += " in " + unit
	}
	return amount{name: name, columns: []int{column}, in: func(row []string) (float64, bool, error) {
		cell := row[column]
		if isGap(cell) {
			return 0, false, nil
		}
		// Only Slurm says that 30:00 is minutes and seconds.
		if s.fromSlurm && strings.Count(cell, ":") == 1 {
			cell = "00:" + cell
		}
		seconds, err := parseDuration(cell, unit, &spelling)
		if err == nil && (seconds < 0 || seconds > usage.MaxDays*daySeconds) {
			err = fmt.Errorf("%q is negative, or longer than any job: correct it, or check duration_unit", cell)
		}
		if err != nil {
			return 0, false, fmt.Errorf("column %q: %w", s.header[column], err)
		}
		return seconds, true, nil
	}}
}

func parseDuration(cell, unit string, spelling *numbers) (seconds float64, err error) {
	clock := clockDuration.FindStringSubmatch(cell)
	if clock != nil {
		return float64(atoi(clock[1])*daySeconds + atoi(clock[2])*hourSeconds + atoi(clock[3])*60 + atoi(clock[4])), nil
	}
	if looksLikeNumber(cell) {
		count, err := spelling.parse(cell)
		return count * secondsIn[unit], err
	}
	// Without its prefix, ISO's PT6H30M is Go's 6h30m.
	compact := strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(cell), " ", ""), "pt")
	withUnits, err := time.ParseDuration(compact)
	if err != nil {
		return 0, fmt.Errorf("%q is not a duration that can be read: write it like 21600, 06:00:00 or 6h30m", cell)
	}
	return withUnits.Seconds(), nil
}
