package reservation

import (
	"fmt"
	"strings"
	"time"
)

// mostNamed is how many IDs a guess lists.
const mostNamed = 3

// instances is a count of a type. Either may be zero, for a value that is not known until apply.
func instances(count int, instanceType string) string {
	switch {
	case count == 0 && instanceType == "":
		return "instances"
	case count == 0:
		return instanceType + " instances"
	case instanceType == "":
		return Plural(count, "instance")
	}
	return fmt.Sprintf("%d x %s", count, instanceType)
}

func days(count int) string { return Plural(count, "day") }

// Plural is a count with its noun.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func someOf(ids []string) string {
	if len(ids) > mostNamed {
		return fmt.Sprintf("%s or %d others", strings.Join(ids[:mostNamed], ", "), len(ids)-mostNamed)
	}
	return strings.Join(ids, " or ")
}

// EndInWords says how long something with this end runs. It takes a zero end as never.
func EndInWords(end time.Time) string {
	if end.IsZero() {
		return "until it is cancelled"
	}
	return "until " + stamp(end)
}

func (s Standing) subject() string { return fmt.Sprintf("%s (%q)", s.ID, s.Name) }

// WaysToEndSlices says what a user can do with slices that no topology takes back.
// Only a slice whose source has ended can be imported.
func WaysToEndSlices(region string, ids []string, sourceEnded bool) string {
	var text strings.Builder
	if sourceEnded {
		text.WriteString("To keep a slice, add a capacity_reservation with its type, zone and count and a name of its own, " +
			"import the slice into that, and apply before anything else is removed. ")
	}
	text.WriteString("To give a slice back, cancel it:\n")
	for _, id := range ids {
		fmt.Fprintf(&text, "\n  aws ec2 cancel-capacity-reservation --region %s --capacity-reservation-id %s", region, id)
	}
	return text.String()
}
