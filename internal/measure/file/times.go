package file

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// A time is a date, then perhaps a clock, then perhaps an offset.
	timeParts  = regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?(.+?)(?:(?:T|,? (?:AT )?)(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)? ?([AP]M)?|,? (?:AT )?(\d{1,2}) ?([AP]M)|[T ](\d\d))? ?(?:Z|UTC|GMT)?(?: ?([-+]\d\d):?(\d\d)?)?(?: UTC)?$`)
	yearFirst  = regexp.MustCompile(`^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$`)
	yearLast   = regexp.MustCompile(`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)$`)
	datePrefix = regexp.MustCompile(`^(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.] ?\d{1,2}[-/.] ?(\d{4}|\d\d))($|[ T,])`)
	dayOfMonth = regexp.MustCompile(`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?\d\d`)
	ordinal    = regexp.MustCompile(`(\d)(ST|ND|RD|TH)\b`)

	namedDates = []string{"2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006", "2 Jan 06", "2006 Jan 2"}
	// Tried first: they are what programs write, and are quick.
	zonedLayouts    = []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "20060102T150405Z07:00", "Mon Jan _2 15:04:05 UTC 2006"}
	zonelessLayouts = []string{time.DateTime, "2006-01-02T15:04:05", "20060102T150405", "20060102150405", time.ANSIC}
)

// Times outside these years are placeholders or misread numbers.
const (
	firstYear = 1990
	lastYear  = 2199
)

// A spreadsheet writes an unformatted date as a number of days. These are 1970, 2010 and 2060.
const (
	unixSerialDay  = 25569
	firstSerialDay = 40179
	lastSerialDay  = 58441
)

// times reads the times of one file as Unix seconds.
type times struct {
	zone      *time.Location
	origin    time.Time
	dateOrder string

	lastCell         string
	last, lastRepeat int64
}

func looksLikeTime(cell string) bool {
	if len(cell) > 64 || looksLikeNumber(cell) {
		return false
	}
	if datePrefix.MatchString(cell) {
		return true
	}
	_, _, err := (&times{zone: time.UTC}).parse(cell)
	return err == nil
}

// dateOrderOf tells whether a cell puts day and month before the year, and their order if its numbers settle that.
func dateOrderOf(cell string) (order string, matters bool) {
	match := dayOfMonth.FindStringSubmatch(cell)
	switch {
	case match == nil:
		return "", false
	case atoi(match[1]) > 12:
		return DayFirst, true
	case atoi(match[2]) > 12:
		return MonthFirst, true
	}
	return "", true
}

// parse returns a cell's time. When clocks go back, a local time happens twice: repeat is then the second, and otherwise equals at.
func (t *times) parse(cell string) (at, repeat int64, err error) {
	if cell == t.lastCell && cell != "" {
		return t.last, t.lastRepeat, nil
	}
	moment, zoneless, err := t.read(cell)
	if err != nil {
		return 0, 0, err
	}
	if year := moment.Year(); year < firstYear || year > lastYear {
		return 0, 0, fmt.Errorf("%q is in the year %d: correct it, or leave the cell empty", cell, year)
	}
	at, repeat = moment.Unix(), moment.Unix()
	if zoneless && t.zone != time.UTC {
		if at, repeat, err = t.localize(moment.Unix(), cell); err != nil {
			return 0, 0, err
		}
	}
	t.lastCell, t.last, t.lastRepeat = cell, at, repeat
	return at, repeat, nil
}

func (t *times) localize(wall int64, cell string) (at, repeat int64, err error) {
	offsetAt := func(at int64) int64 {
		_, offset := time.Unix(at, 0).In(t.zone).Zone()
		return int64(offset)
	}
	var found []int64
	for _, offset := range []int64{offsetAt(wall - 86400), offsetAt(wall + 86400)} {
		if offsetAt(wall-offset) == offset {
			found = append(found, wall-offset)
		}
	}
	if len(found) == 0 {
		return 0, 0, fmt.Errorf("%q never happened in %s, where clocks went forward then: check time_zone", cell, t.zone)
	}
	return found[0], found[len(found)-1], nil
}

// read returns a zoneless time as if it were in UTC.
func (t *times) read(cell string) (moment time.Time, zoneless bool, err error) {
	if t.origin.IsZero() {
		for _, layout := range zonedLayouts {
			if moment, err := time.Parse(layout, cell); err == nil {
				return moment, false, nil
			}
		}
		for _, layout := range zonelessLayouts {
			if moment, err := time.Parse(layout, cell); err == nil {
				return moment, true, nil
			}
		}
	}
	if number, ok := plainNumber(cell, true); ok {
		return t.readNumber(cell, number)
	}
	if !t.origin.IsZero() {
		return moment, false, fmt.Errorf("%q is not a number of seconds, which time_origin calls for", cell)
	}
	return t.readSpelling(cell)
}

func (t *times) readNumber(cell string, number float64) (moment time.Time, zoneless bool, err error) {
	if !t.origin.IsZero() {
		return time.Unix(t.origin.Unix()+int64(min(number, 1e12)), 0).UTC(), false, nil
	}
	// As Unix times, 2024010100 and 202401010000 would be decades away.
	for _, layout := range []string{"20060102", "2006010215", "200601021504"} {
		if moment, err := time.Parse(layout, cell); err == nil && moment.Year() >= 2000 && moment.Year() < 2100 {
			return moment, true, nil
		}
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; seconds >= 9e8 && seconds < 5e9 {
			return time.Unix(int64(seconds), 0).UTC(), false, nil
		}
	}
	if number >= firstSerialDay && number < lastSerialDay {
		return time.Unix(int64(math.Round((number-unixSerialDay)*86400)), 0).UTC(), true, nil
	}
	return moment, false, fmt.Errorf("%q is not a date or a Unix time: if it counts seconds from some moment, set time_origin", cell)
}

func (t *times) readSpelling(cell string) (moment time.Time, zoneless bool, err error) {
	unreadable := fmt.Errorf("%q is not a time that can be read: write it like 2026-03-01 14:00:00, with a numeric offset or none, and name a zone in time_zone", cell)
	spelled := strings.Join(strings.Fields(strings.ToUpper(cell)), " ")
	parts := timeParts.FindStringSubmatch(spelled)
	if yearFirst.MatchString(spelled) || yearLast.MatchString(spelled) {
		parts = append([]string{spelled, spelled}, make([]string, 9)...)
	}
	if parts == nil {
		return moment, false, unreadable
	}
	day, err := t.readDate(parts[1])
	hour, minute, second, half := atoi(parts[2]+parts[6]+parts[8]), atoi(parts[3]), atoi(parts[4]), parts[5]+parts[7]
	if err != nil || hour > 24 || minute > 59 || second > 60 || half != "" && hour > 12 {
		return moment, false, unreadable
	}
	if half != "" {
		hour %= 12
	}
	if half == "PM" {
		hour += 12
	}
	offset := atoi(parts[9])*60 + atoi(parts[9][:min(1, len(parts[9]))]+parts[10])
	zoneless = parts[9] == "" && !strings.HasSuffix(spelled, "Z") && !strings.HasSuffix(spelled, "UTC") && !strings.HasSuffix(spelled, "GMT")
	return day.Add(time.Duration(hour*3600+(minute-offset)*60+second) * time.Second), zoneless, nil
}

func (t *times) readDate(date string) (day time.Time, err error) {
	if match := yearFirst.FindStringSubmatch(date); match != nil {
		return time.Parse("2006 1 2", strings.Join(match[1:], " "))
	}
	if match := yearLast.FindStringSubmatch(date); match != nil {
		layout := map[string]string{DayFirst: "2 1 ", MonthFirst: "1 2 "}[t.dateOrder] + "2006"[4-len(match[3]):]
		return time.Parse(layout, strings.Join(match[1:], " "))
	}
	words := strings.FieldsFunc(ordinal.ReplaceAllString(date, "$1"), func(r rune) bool { return strings.ContainsRune(" -/,.", r) })
	for _, layout := range namedDates {
		if day, err = time.Parse(layout, strings.Replace(strings.Join(words, " "), "SEPT ", "SEP ", 1)); err == nil {
			break
		}
	}
	return day, err
}

// atoi reads digits that a pattern has matched. Nothing reads as 0.
func atoi(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}
