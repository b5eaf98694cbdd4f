package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	unitNames = map[catalog.Unit]*regexp.Regexp{
		catalog.GPU:      regexp.MustCompile(`^(n|num|allocated|used)?gpus?(count|used|allocated|inuse)?$`),
		catalog.Instance: regexp.MustCompile(`^(n|num|running)?(instance|node)(s|s?count)(running)?$`),
		catalog.VCPU:     regexp.MustCompile(`^(n|num|allocated|used)?v?cpus?(count|used|allocated|inuse)?$`),
	}
	// amountName says that a column is an amount, and not of what.
	amountName = regexp.MustCompile(`^(value|count|quantity|amount|demand|.*usage)$`)
	// These measure something else, so that a floor from them would be a silent misread.
	otherMeasure = regexp.MustCompile(
		`(?i)%|\$|percent|pct|util|cost|price|memory|bytes|milli|temp|power|watt|duration|elapsed`)
)

// unitOf is the unit that a bare name says its column counts, or empty.
func unitOf(name string) catalog.Unit {
	for unit, pattern := range unitNames {
		if pattern.MatchString(name) {
			return unit
		}
	}
	return ""
}

// findAmount resolves value_column, which may be empty, a column's name or arithmetic.
func findAmount(t table, setting string, unit catalog.Unit, taken []int) (formula, error) {
	slurmResources := t.named(tresName)
	wantsSlurm := setting == "" || tresName.MatchString(bareName(setting))
	if len(slurmResources) > 0 && wantsSlurm {
		return tresFormula(slurmResources[0], unit)
	}
	if setting == "" {
		column, err := inferAmount(t, unit, taken)
		return columnFormula(column), err
	}
	// A name may hold a sign too, so the whole text is tried as one first.
	column, err := t.column("value_column", setting)
	if err != nil && strings.ContainsAny(setting, "+*/") {
		return parseFormula(t, setting)
	}
	return columnFormula(column), err
}

func inferAmount(t table, unit catalog.Unit, taken []int) (int, error) {
	candidates := amountCandidates(t, unit, taken)
	if lacksSlurmResources(t, candidates) {
		return none, errors.New("there is no column of amounts: export from sacct with AllocTRES among the fields")
	}
	column, err := t.columnOrOnly("value_column", "", candidates)
	if err != nil {
		return none, err
	}
	name, namedUnit := t.header[column], unitOf(t.bareName(column))
	if unit != "" && namedUnit != "" && namedUnit != unit {
		return none, fmt.Errorf("the unit is %s, and the column %q seems to count another: "+
			"set unit to %s, or set value_column to confirm it", unit, name, namedUnit)
	}
	if otherMeasure.MatchString(name) {
		return none, fmt.Errorf("the column %q does not seem to count GPUs, instances or vCPUs: "+
			"export a count, or set value_column to confirm it", name)
	}
	return column, nil
}

// amountCandidates is the one numeric column that is named as an amount, or else all that are numeric.
func amountCandidates(t table, unit catalog.Unit, taken []int) []int {
	free := except(t.allColumns(), taken)
	numeric := free
	// If only one column is left it is the amount, and an error about its first bad cell says the most.
	if len(free) > 1 {
		numeric = those(free, func(column int) bool { return t.mostly(column, looksLikeNumber) })
	}
	numeric = except(numeric, t.named(rowNumberName))

	namedAsAmount := those(numeric, func(column int) bool {
		namedUnit := unitOf(t.bareName(column))
		if namedUnit == "" {
			return amountName.MatchString(t.bareName(column))
		}
		return unit == "" || namedUnit == unit
	})
	// Beside gpu_milli, a count of GPUs is only half of the amount.
	sharesGPUs := slices.ContainsFunc(numeric, func(column int) bool { return t.bareName(column) == "gpumilli" })
	if len(namedAsAmount) == 1 && !sharesGPUs {
		return namedAsAmount
	}
	return numeric
}

// lacksSlurmResources recognises an export of jobs that has their states and no amounts.
func lacksSlurmResources(t table, candidates []int) bool {
	states := t.named(stateName)
	if len(candidates) == 0 {
		return len(states) > 0
	}
	return t.separator == '|' && len(candidates) == 1 && slices.Contains(states, candidates[0])
}
