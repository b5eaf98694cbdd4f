package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	plusSign = regexp.MustCompile(`\s*\+\s*`)
	// A slash divides only before a number, since names such as gres/gpu hold one.
	divisorSuffix = regexp.MustCompile(`\s*/\s*([\d.]+)$`)
)

// formula is a sum of terms.
type formula []term

// term is a product of columns and a constant.
type term struct {
	columns []int
	scale   float64
}

func columnFormula(column int) formula { return formula{{columns: []int{column}, scale: 1}} }

func (f formula) columns() []int {
	var columns []int
	for _, t := range f {
		columns = append(columns, t.columns...)
	}
	return columns
}

func parseFormula(t table, text string) (formula, error) {
	var f formula
	for _, product := range plusSign.Split(strings.TrimSpace(text), -1) {
		next := term{scale: 1}
		for factor := range strings.SplitSeq(product, "*") {
			err := next.multiplyBy(t, strings.TrimSpace(factor))
			if err != nil {
				return nil, err
			}
		}
		if len(next.columns) == 0 {
			return nil, errors.New("value_column cannot add a constant, which would raise the floor without usage")
		}
		f = append(f, next)
	}
	return f, f.checkOverlap(t)
}

// multiplyBy takes a column or a constant, either of which may be divided by a constant.
func (p *term) multiplyBy(t table, factor string) error {
	division := divisorSuffix.FindStringSubmatch(factor)
	if division != nil {
		suffix, digits := division[0], division[1]
		divisor, err := strconv.ParseFloat(digits, 64)
		if err != nil || divisor == 0 {
			return fmt.Errorf("value_column cannot divide by %s", digits)
		}
		factor = strings.TrimSuffix(factor, suffix)
		p.scale /= divisor
	}
	column, err := t.column("value_column", factor)
	if err == nil {
		p.columns = append(p.columns, column)
		return nil
	}
	constant, isConstant := plainNumber(factor, true)
	if !isConstant {
		return err
	}
	p.scale *= constant
	return nil
}

func (f formula) checkOverlap(t table) error {
	for i, added := range f {
		name := t.header[added.columns[0]]
		if len(f) > 1 && isTotal(name) {
			return fmt.Errorf("value_column adds the total %q to other columns, which counts usage twice: "+
				"use the total alone, or only its parts", name)
		}
		for _, earlier := range f[:i] {
			if slices.Equal(added.columns, earlier.columns) {
				return fmt.Errorf("value_column adds %q twice: name it once", name)
			}
		}
	}
	return nil
}

// evaluate returns a row's amount. A term with a gap in it adds nothing, and a row of such terms has no amount.
func (f formula) evaluate(t *table, row []string, n *numbers) (sum float64, found bool, err error) {
	for i := range f {
		product, complete, err := f[i].evaluate(t, row, n)
		if err != nil {
			return 0, false, err
		}
		if complete {
			sum += product
			found = true
		}
	}
	return sum, found, usage.CheckValue(sum)
}

func (p *term) evaluate(t *table, row []string, n *numbers) (product float64, complete bool, err error) {
	product = p.scale
	for _, column := range p.columns {
		cell := row[column]
		if isGap(cell) {
			return 0, false, nil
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
	return product, true, nil
}
