package file

import (
	"regexp"
	"slices"
	"strings"
)

// otherLineType matches the bare names of a CUR's line types and FOCUS's charge categories that are no usage.
// AWS has many kinds of discount, such as EdpDiscount and PrivateRateDiscount.
var otherLineType = regexp.MustCompile(
	`^(credit|refund|tax|support|purchase|adjustment|savingsplans?negation|[a-z]*(fee|discount))$`)

func isOtherLine(lineType string) bool { return otherLineType.MatchString(bareName(lineType)) }

// isSpelledAsUsage takes the words of a summary too, such as "Savings Plan Covered Usage".
func isSpelledAsUsage(lineType string) bool { return isUsageLine(bareName(lineType)) }

// isSavingsPlansLine is true of the line types that no other kind of column has.
func isSavingsPlansLine(cell string) bool {
	return slices.Contains([]string{"savingsplancoveredusage", "savingsplannegation"}, bareName(cell))
}

// hasUnknownType is for a line that is no usage line. A type that is no known charge either may be a damaged one.
func (b *billColumns) hasUnknownType(row []string) bool {
	lineType := row[b.lineType]
	unknown, seen := b.unknownTypes[lineType]
	if !seen {
		unknown = !isOtherLine(lineType)
		remember(b.unknownTypes, lineType, unknown)
	}
	return unknown
}

// unknownLines counts the lines that would have counted, had their type been that of usage.
type unknownLines struct {
	count int
	types []string
}

func (u *unknownLines) add(lineType string) {
	u.count++
	if len(u.types) < mostOthersListed {
		u.types = appendNew(u.types, strings.Clone(lineType))
	}
}
