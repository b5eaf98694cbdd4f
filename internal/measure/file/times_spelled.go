package file

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The parts of a time as people write it, in upper case.
const (
	weekdayPart = `(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?`
	datePart    = `(?<date>.+?)`
	// Such as T13:00:00.000 or " AT 1:00 PM".
	fullClock = `(?:T|,? (?:AT )?)(?<hour>\d{1,2})[:.](?<minute>\d\d)` +
		`(?:[:.](?<second>\d\d)(?:[.,]\d+)?)? ?(?<half>[AP]M)?`
	// Such as " 1 PM".
	halfDayHour = `,? (?:AT )?(?<hour>\d{1,2}) ?(?<half>[AP]M)`
	// Such as T13.
	bareHour   = `[T ](?<hour>\d\d)`
	clockPart  = `(?:` + fullClock + `|` + halfDayHour + `|` + bareHour + `)?`
	offsetPart = ` ?(?:Z|UTC|GMT)?(?: ?(?<sign>[-+])(?<offsetHours>\d\d):?(?<offsetMinutes>\d\d)?)?(?: UTC)?`
)

var (
	spelledTime = regexp.MustCompile(`^` + weekdayPart + datePart + clockPart + offsetPart + `$`)
	yearFirst   = regexp.MustCompile(`^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$`)
	yearLast    = regexp.MustCompile(`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)$`)
	ordinal     = regexp.MustCompile(`(\d)(ST|ND|RD|TH)\b`)

	namedMonthLayouts = []string{
		"2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006", "2 Jan 06", "2006 Jan 2",
	}
)

// timeParts is a spelled time, taken apart. A part that it lacks is empty or 0.
type timeParts struct {
	date                 string
	hour, minute, second int
	// half is AM or PM.
	half          string
	hasZone       bool
	offsetMinutes int
}

func readSpelledTime(cell, dateOrder string) (writtenTime, error) {
	parts, matched := splitTime(strings.Join(strings.Fields(strings.ToUpper(cell)), " "))
	day, isDate := readDate(parts.date, dateOrder)
	sinceMidnight, isClock := parts.clock()
	if !matched || !isDate || !isClock {
		return writtenTime{}, fmt.Errorf("%q is not a time that can be read: write it like 2026-03-01 14:00:00, "+
			"with a numeric offset or none, and name a zone in time_zone", cell)
	}
	offset := time.Duration(parts.offsetMinutes) * time.Minute
	return writtenTime{at: day.Add(sinceMidnight - offset), zoneless: !parts.hasZone}, nil
}

func splitTime(text string) (parts timeParts, matched bool) {
	// The end of a date alone, as in 2026-03-05, would be taken for an offset.
	if yearFirst.MatchString(text) || yearLast.MatchString(text) {
		return timeParts{date: text}, true
	}
	match := spelledTime.FindStringSubmatch(text)
	if match == nil {
		return timeParts{}, false
	}
	// Each form of clock has its own group for the hour, and only one of them has matched.
	group := func(name string) string {
		for i, groupName := range spelledTime.SubexpNames() {
			if groupName == name && match[i] != "" {
				return match[i]
			}
		}
		return ""
	}
	offsetMinutes := atoi(group("offsetHours"))*60 + atoi(group("offsetMinutes"))
	if group("sign") == "-" {
		offsetMinutes = -offsetMinutes
	}
	saysUTC := strings.HasSuffix(text, "Z") || strings.HasSuffix(text, "UTC") || strings.HasSuffix(text, "GMT")
	return timeParts{
		date:          group("date"),
		hour:          atoi(group("hour")),
		minute:        atoi(group("minute")),
		second:        atoi(group("second")),
		half:          group("half"),
		hasZone:       saysUTC || group("sign") != "",
		offsetMinutes: offsetMinutes,
	}, true
}

// clock allows 24:00 and a leap second.
func (p timeParts) clock() (sinceMidnight time.Duration, valid bool) {
	hour, lastHour := p.hour, 24
	switch p.half {
	case "AM":
		hour, lastHour = p.hour%12, 12
	case "PM":
		hour, lastHour = p.hour%12+12, 12
	}
	valid = p.hour <= lastHour && p.minute <= 59 && p.second <= 60
	return time.Duration(hour*hourSeconds+p.minute*60+p.second) * time.Second, valid
}

func readDate(date, order string) (day time.Time, valid bool) {
	numbers := yearFirst.FindStringSubmatch(date)
	if numbers != nil {
		return parseAny(strings.Join(numbers[1:], " "), "2006 1 2")
	}
	numbers = yearLast.FindStringSubmatch(date)
	switch {
	case numbers == nil:
		return readNamedMonth(date)
	case order == DayFirst:
		return parseAny(strings.Join(numbers[1:], " "), "2 1 2006", "2 1 06")
	case order == MonthFirst:
		return parseAny(strings.Join(numbers[1:], " "), "1 2 2006", "1 2 06")
	}
	return time.Time{}, false
}

func readNamedMonth(date string) (day time.Time, valid bool) {
	date = ordinal.ReplaceAllString(date, "$1")
	fields := strings.FieldsFunc(date, func(r rune) bool { return strings.ContainsRune(" -/,.", r) })
	date = strings.Replace(strings.Join(fields, " "), "SEPT ", "SEP ", 1)
	return parseAny(date, namedMonthLayouts...)
}

func parseAny(text string, layouts ...string) (at time.Time, valid bool) {
	for _, layout := range layouts {
		at, err := time.Parse(layout, text)
		if err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// atoi reads digits that a pattern has matched. Nothing reads as 0.
func atoi(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// isDateAlone is true of a date with no time of day.
func isDateAlone(cell string) bool {
	_, isDigits := parseAny(cell, "20060102")
	_, isDayFirst := readDate(strings.ToUpper(cell), DayFirst)
	_, isMonthFirst := readDate(strings.ToUpper(cell), MonthFirst)
	return isDigits || isDayFirst || isMonthFirst
}
