package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	plusSign = regexp.MustCompile(`\s*\+\s*`)
	// A slash divides only before a number, since names such as gres/gpu hold one.
	divisorSuffix = regexp.MustCompile(`\s*/\s*([\d.]+)$`)
)

// formula is a sum of products of columns and constants.
type formula []term

type term struct {
	columns []int
	scale   float64
	// resource is set for a column of Slurm's, which lists several resources in a cell.
	resource string
}

func (f formula) columns() []int {
	var columns []int
	for _, t := range f {
		columns = append(columns, t.columns...)
	}
	return columns
}

func findFormula(t table, text string, unit catalog.Unit, taken []int) (formula, error) {
	var (
		column int
		err    error
	)
	if tres := t.named(tresName); len(tres) > 0 && (text == "" || tresName.MatchString(plain(text))) {
		return tresFormula(tres[0], unit)
	}
	if text == "" {
		column, err = inferValue(t, unit, taken)
	} else if column, err = t.column("value_column", text); err != nil && strings.ContainsAny(text, "+*/") {
		return parseFormula(t, text)
	}
	return formula{{columns: []int{column}, scale: 1}}, err
}

func inferValue(t table, unit catalog.Unit, taken []int) (int, error) {
	free := t.matching(func(column int) bool { return !slices.Contains(taken, column) })
	numeric := slices.DeleteFunc(slices.Clone(free), func(column int) bool {
		return !t.mostly(column, looksLikeNumber) && len(free) > 1 || rowNumberName.MatchString(plain(t.header[column]))
	})
	named := slices.DeleteFunc(slices.Clone(numeric), func(column int) bool {
		name := plain(t.header[column])
		for of, pattern := range unitNames {
			if pattern.MatchString(name) {
				return unit != "" && of != unit
			}
		}
		return !amountName.MatchString(name)
	})
	// Beside gpu_milli, a count of GPUs is only half of the amount.
	shared := slices.ContainsFunc(numeric, func(column int) bool { return plain(t.header[column]) == "gpumilli" })
	if len(named) == 1 && !shared {
		numeric = named
	}
	if t.separator == '|' && len(numeric) == 1 && stateName.MatchString(plain(t.header[numeric[0]])) || len(numeric) == 0 && len(t.named(stateName)) > 0 {
		return none, errors.New("there is no column of amounts: export from sacct with AllocTRES among the fields")
	}
	column, err := t.only("value_column", "", numeric)
	if err != nil {
		return none, err
	}
	name := t.header[column]
	for of, pattern := range unitNames {
		if unit != "" && of != unit && pattern.MatchString(plain(name)) {
			return none, fmt.Errorf("the unit is %s, and the column %q seems to count another: set unit to %s, or set value_column to confirm it", unit, name, of)
		}
	}
	if otherMeasure.MatchString(name) {
		return none, fmt.Errorf("the column %q does not seem to count GPUs, instances or vCPUs: export a count, or set value_column to confirm it", name)
	}
	return column, nil
}

func parseFormula(t table, text string) (formula, error) {
	var f formula
	for _, product := range plusSign.Split(strings.TrimSpace(text), -1) {
		next := term{scale: 1}
		for factor := range strings.SplitSeq(product, "*") {
			factor = strings.TrimSpace(factor)
			if match := divisorSuffix.FindStringSubmatch(factor); match != nil {
				divisor, err := strconv.ParseFloat(match[1], 64)
				if err != nil || divisor == 0 {
					return nil, fmt.Errorf("value_column cannot divide by %s", match[1])
				}
				factor, next.scale = strings.TrimSuffix(factor, match[0]), next.scale/divisor
			}
			column, err := t.column("value_column", factor)
			if constant, ok := plainNumber(factor, true); ok && err != nil {
				next.scale *= constant
				continue
			}
			if err != nil {
				return nil, err
			}
			next.columns = append(next.columns, column)
		}
		if len(next.columns) == 0 {
			return nil, errors.New("value_column cannot add a constant, which would raise the floor without usage")
		}
		f = append(f, next)
	}
	return f, f.checkOverlap(t)
}

func (f formula) checkOverlap(t table) error {
	for i, a := range f {
		name := t.header[a.columns[0]]
		if len(f) > 1 && isTotal(name) {
			return fmt.Errorf("value_column adds the total %q to other columns, which counts usage twice: use the total alone, or only its parts", name)
		}
		if slices.ContainsFunc(f[:i], func(b term) bool { return slices.Equal(a.columns, b.columns) }) {
			return fmt.Errorf("value_column adds %q twice: name it once", name)
		}
	}
	return nil
}

// evaluate returns a row's amount. A term with a gap in it adds nothing, and a row of such terms has no amount.
func (f formula) evaluate(t *table, row []string, n *numbers) (sum float64, found bool, err error) {
terms:
	for i := range f {
		term := &f[i]
		product := term.scale
		for _, column := range term.columns {
			cell := row[column]
			if term.resource != "" {
				cell = tresAmount(cell, term.resource)
			}
			if isGap(cell) {
				continue terms
			}
			value, err := n.parse(cell)
			if err == nil {
				err = usage.CheckValue(value)
			}
			if err != nil {
				return 0, false, fmt.Errorf("column %q: %w", t.header[column], err)
			}
			product *= value
		}
		sum, found = sum+product, true
	}
	return sum, found, usage.CheckValue(sum)
}
