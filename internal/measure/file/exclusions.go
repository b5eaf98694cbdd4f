package file

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These match bare names and bare cells.
var (
	purchaseName = regexp.MustCompile(`(capacity|purchase|purchasing|pricing|market|billing|provisioning)` +
		`(type|option|options|term|model|category)$|(lifecycle|market|usagetype)$`)
	purchaseCell = regexp.MustCompile(`^(ec2)?(spot|ondemand)(instances?|usage)?$`)
	onDemandCell = regexp.MustCompile(`^(ec2)?ondemand(instances?|usage)?$`)
	spotFlagName = regexp.MustCompile(`^(is|use|uses|on)?(ec2)?spot(instances?|node|flag)?$|isspot$`)
	// onDemandFlagName is false for reserved instances too, so that to leave those rows out errs low.
	onDemandFlagName = regexp.MustCompile(`^(is)?ondemand$`)
	trueCell         = regexp.MustCompile(`(?i)^(true|t|yes|y|1|1\.0|spot)$`)
	falseCell        = regexp.MustCompile(`(?i)^(false|f|no|n|0|0\.0)$`)
	lineTypeName     = regexp.MustCompile(`(line|record|charge)(type|category)$`)
)

// These match a cell's words.
var (
	spotWord    = regexp.MustCompile(`\bspot(usage|instances?)?\b`)
	notSpotWord = regexp.MustCompile(`\b(no|non|not|without|excluding|excl) spot`)
)

// exclusion leaves out the rows that one column says are nothing to commit to, as a bill's reader does.
type exclusion struct {
	column int
	// reason completes "rows that ...".
	reason string
	test   func(cell string) bool
	// verdicts keeps what the test said, since it is slow and a column has few values.
	verdicts map[string]bool
}

func (e *exclusion) excludes(cell string) bool {
	verdict, known := e.verdicts[cell]
	if !known {
		verdict = e.test(cell)
		remember(e.verdicts, cell, verdict)
	}
	return verdict
}

// findExclusions passes over a column that where names, since the user has then chosen among its values.
func (r *reading) findExclusions(s *sheet) {
	for _, column := range except(s.freeColumns(), s.amount.columns) {
		exclude := func(what string, test func(cell string) bool) {
			reason := fmt.Sprintf("%s by %.*q", what, longestName, s.header[column])
			s.exclusions = append(s.exclusions,
				exclusion{column: column, reason: reason, test: test, verdicts: map[string]bool{}})
		}
		name, values := s.bareName(column), distinctCells(s.cells(column))
		// Most cells are numbers, which say nothing here unless they are flags.
		texts := slices.DeleteFunc(slices.Clone(values), startsWithDigit)
		switch {
		case spotFlagName.MatchString(name) && areFlags(values):
			exclude("are Spot", trueCell.MatchString)
		case onDemandFlagName.MatchString(name) && areFlags(values) && !slices.ContainsFunc(values, looksLikeNumber):
			exclude("are not On-Demand", falseCell.MatchString)
		case saysHowBought(name, texts):
			exclude("are Spot", mentionsSpot)
		case !workloadName.MatchString(name) && slices.ContainsFunc(texts, mentionsSpot):
			s.caveats = append(s.caveats, fmt.Sprintf("Some values of %q mention Spot, and their rows count. "+
				"If they ran on Spot, the floor is too high: name the others in where.", s.header[column]))
		}
		switch {
		case strings.HasSuffix(name, "lineitemtype"):
			exclude("are no usage", func(cell string) bool { return !isSpelledAsUsage(cell) })
		case lineTypeName.MatchString(name) || slices.ContainsFunc(texts, isSavingsPlansLine):
			exclude("are no usage", isOtherLine)
		case strings.HasSuffix(name, "productcode"):
			exclude("are EMR's fee", func(cell string) bool { return cell == emrProduct })
		case len(r.pool.Zones) == 0 && ofZoneIDs.fits(s.table, column):
			exclude("are of a Local Zone", isLocalZoneID)
		}
	}
}

func areFlags(values []string) bool {
	isOther := func(value string) bool { return !trueCell.MatchString(value) && !falseCell.MatchString(value) }
	return !slices.ContainsFunc(values, isOther)
}

// saysHowBought is true of a column of purchase options, even if its first Spot row is still to come.
func saysHowBought(name string, values []string) bool {
	has := func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(values, func(value string) bool { return pattern.MatchString(bareName(value)) })
	}
	// A queue or a team may have any name, so there spot says too little unless on-demand is beside it.
	namesOwner := ownerName.MatchString(name) && !strings.HasSuffix(name, "type") || workloadName.MatchString(name)
	return purchaseName.MatchString(name) || has(onDemandCell) || !namesOwner && has(purchaseCell)
}

func mentionsSpot(text string) bool {
	// Nearly all text fails the first test, which is the faster.
	if !strings.Contains(strings.ToLower(text), "spot") {
		return false
	}
	return spotWord.MatchString(wordsOf(text)) && !notSpotWord.MatchString(wordsOf(text))
}

func isLocalZoneID(cell string) bool {
	_, isLocal := catalog.RegionOfZoneID(cell)
	return isLocal
}

func (s *sheet) excludingColumns() []int {
	var columns []int
	for _, e := range s.exclusions {
		columns = append(columns, e.column)
	}
	return columns
}

// excludedRows counts a pool's rows by the reason for which they are left out.
type excludedRows map[string]int

// takes reports whether a row is left out, and counts it if so.
func (x excludedRows) takes(s *sheet, row []string) bool {
	for i := range s.exclusions {
		e := &s.exclusions[i]
		if e.excludes(row[e.column]) {
			x[e.reason]++
			return true
		}
	}
	return false
}

func (x excludedRows) caveats() []string {
	var caveats []string
	for _, reason := range slices.Sorted(maps.Keys(x)) {
		caveats = append(caveats, fmt.Sprintf("Rows that %s are left out (%s). To choose for yourself, "+
			"name that column in where.", reason, words.Count(x[reason], "row")))
	}
	return caveats
}

func (x excludedRows) errNothingElse() error {
	return fmt.Errorf("the rows %s, which is no floor to commit to: to count them, name that column's values in where",
		strings.Join(slices.Sorted(maps.Keys(x)), " or "))
}
