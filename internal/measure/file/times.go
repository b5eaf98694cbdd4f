package file

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

const daySeconds = 24 * hourSeconds

// Times outside these years are placeholders or misread numbers.
const (
	firstYear = 1990
	lastYear  = 2199
)

// A number is a Unix time if it falls between these, which are in 1998 and 2128.
const (
	firstUnixSecond = 9e8
	lastUnixSecond  = 5e9
)

// A spreadsheet writes an unformatted date as a number of days. These are 1970, 2010 and 2060.
const (
	unixSerialDay  = 25569
	firstSerialDay = 40179
	lastSerialDay  = 58441
)

const (
	longestTimeCell = 64
	// mostSecondsFromOrigin keeps a huge number from overflowing. It is then refused for its year.
	mostSecondsFromOrigin = 1e12
)

var (
	// programLayouts are what programs write, and are quick to read.
	programLayouts = []struct {
		layout   string
		zoneless bool
	}{
		{layout: time.RFC3339},
		{layout: "2006-01-02 15:04:05Z07:00"},
		{layout: "20060102T150405Z07:00"},
		{layout: "Mon Jan _2 15:04:05 UTC 2006"},
		{layout: time.DateTime, zoneless: true},
		{layout: "2006-01-02T15:04:05", zoneless: true},
		{layout: "2006/01/02 15:04:05", zoneless: true},
		{layout: "20060102T150405", zoneless: true},
		{layout: time.ANSIC, zoneless: true},
	}

	datePrefix = regexp.MustCompile(
		`^(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.] ?\d{1,2}[-/.] ?(\d{4}|\d\d))($|[ T,])`)
)

// moment is a time in Unix seconds. Its two readings differ only for a local time that clocks go through twice.
type moment struct{ earlier, later int64 }

func (m moment) happensTwice() bool { return m.earlier != m.later }

// writtenTime is a time as a cell has it. One with no zone is held as if it were in UTC.
type writtenTime struct {
	at       time.Time
	zoneless bool
}

// times reads the times of one file.
type times struct {
	zone      *time.Location
	origin    time.Time
	dateOrder string
	// latestLayout is the one of programLayouts that fitted last. spelled has the times that fitted none.
	latestLayout int
	spelled      map[string]writtenTime
}

// looksLikeTime is false of a number, although a column of times may hold those.
func looksLikeTime(cell string) bool {
	if len(cell) > longestTimeCell || looksLikeNumber(cell) {
		return false
	}
	if datePrefix.MatchString(cell) {
		return true
	}
	_, err := (&times{zone: time.UTC}).parse(cell)
	return err == nil
}

func (t *times) parse(cell string) (moment, error) {
	written, err := t.read(cell)
	if err != nil {
		return moment{}, err
	}
	year := written.at.Year()
	if year < firstYear || year > lastYear {
		return moment{}, fmt.Errorf("%q is in the year %d: correct it, or leave the cell empty", cell, year)
	}
	seconds := written.at.Unix()
	if written.zoneless && t.zone != time.UTC {
		return t.inZone(seconds, cell)
	}
	return moment{earlier: seconds, later: seconds}, nil
}

// inZone finds when the zone's clocks showed a time. It tries the offsets of the day before and of the day after.
func (t *times) inZone(onTheClock int64, cell string) (moment, error) {
	offsetAt := func(at int64) int64 {
		_, offset := time.Unix(at, 0).In(t.zone).Zone()
		return int64(offset)
	}
	var readings []int64
	for _, offset := range []int64{offsetAt(onTheClock - daySeconds), offsetAt(onTheClock + daySeconds)} {
		if offsetAt(onTheClock-offset) == offset {
			readings = append(readings, onTheClock-offset)
		}
	}
	if len(readings) == 0 {
		return moment{}, fmt.Errorf(
			"%q never happened in %s, where clocks went forward then: check time_zone", cell, t.zone)
	}
	return moment{earlier: readings[0], later: readings[len(readings)-1]}, nil
}

// read tries what is likeliest first, since each layout that fails costs more than one that fits.
func (t *times) read(cell string) (writtenTime, error) {
	if !t.origin.IsZero() {
		return t.readSinceOrigin(cell)
	}
	number, isNumber := plainNumber(cell, true)
	if isNumber {
		return readNumericTime(cell, number)
	}
	written, known := t.spelled[cell]
	if known {
		return written, nil
	}
	for i := range programLayouts {
		next := (t.latestLayout + i) % len(programLayouts)
		at, err := time.Parse(programLayouts[next].layout, cell)
		if err == nil {
			t.latestLayout = next
			return writtenTime{at: at, zoneless: programLayouts[next].zoneless}, nil
		}
	}
	written, err := readSpelledTime(cell, t.dateOrder)
	if err == nil && t.spelled != nil {
		remember(t.spelled, cell, written)
	}
	return written, err
}

func (t *times) readSinceOrigin(cell string) (writtenTime, error) {
	seconds, isNumber := plainNumber(cell, true)
	if !isNumber {
		return writtenTime{}, fmt.Errorf("%q is not a number of seconds, which time_origin calls for", cell)
	}
	return writtenTime{at: time.Unix(t.origin.Unix()+int64(min(seconds, mostSecondsFromOrigin)), 0).UTC()}, nil
}

// readNumericTime tells the kinds apart by size: digits of a date, a Unix time in some unit, or a spreadsheet's days.
func readNumericTime(cell string, number float64) (writtenTime, error) {
	// As Unix times, 2024010100 and 202401010000 would be decades away.
	const allDigits = "20060102150405"
	digits, _, _ := strings.Cut(cell, ".")
	isThisCentury := strings.HasPrefix(digits, "20") && len(digits) >= len("20060102")
	if len(digits) == len(allDigits) || isThisCentury && len(cell) < len(allDigits) {
		at, err := time.Parse(allDigits[:len(digits)], cell)
		if err == nil {
			return writtenTime{at: at, zoneless: true}, nil
		}
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		seconds := number / perSecond
		if seconds >= firstUnixSecond && seconds < lastUnixSecond {
			return writtenTime{at: time.Unix(int64(seconds), 0).UTC()}, nil
		}
	}
	if number >= firstSerialDay && number < lastSerialDay {
		seconds := math.Round((number - unixSerialDay) * daySeconds)
		return writtenTime{at: time.Unix(int64(seconds), 0).UTC(), zoneless: true}, nil
	}
	return writtenTime{}, fmt.Errorf(
		"%q is not a date or a Unix time: if it counts seconds from some moment, set time_origin", cell)
}
