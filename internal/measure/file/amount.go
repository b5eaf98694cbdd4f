package file

import (
	"fmt"
	"strconv"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// amount is how a number is got from a row.
type amount struct {
	// name tells the user where it comes from.
	name    string
	columns []int
	// unit is what the file says that it counts. It may be empty.
	unit catalog.Unit
	// in finds nothing in a row that has no value.
	in func(row []string) (value float64, found bool, err error)
}

// namedAmount resolves value_column, which is a column's name or arithmetic.
func (r *reading) namedAmount(t table) (amount, error) {
	// A name may hold a sign too, so the whole text is tried as one first.
	column, err := t.column("value_column", r.spec.ValueColumn)
	if err == nil {
		return r.columnAmount(t, column), nil
	}
	if !r.spec.valueHasArithmetic() {
		return amount{}, err
	}
	f, err := parseFormula(t, r.spec.ValueColumn)
	if err != nil {
		return amount{}, err
	}
	return r.formulaAmount(t, f, strconv.Quote(r.spec.ValueColumn)), nil
}

func (r *reading) formulaAmount(t table, f formula, name string) amount {
	spelling := newNumbers(t, r.spec.DecimalSeparator, f.columns())
	return amount{name: name, columns: f.columns(), in: func(row []string) (float64, bool, error) {
		return f.evaluate(&t, row, &spelling)
	}}
}

func (r *reading) columnAmount(t table, column int) amount {
	a := r.formulaAmount(t, columnFormula(column), strconv.Quote(t.header[column]))
	a.unit = unitOf(t.bareName(column))
	anyNumberIn := a.in
	a.in = func(row []string) (float64, bool, error) {
		count, isCount := smallCount(row[column])
		if isCount {
			return float64(count), true, nil
		}
		return anyNumberIn(row)
	}
	return a
}

// adjusted passes each value that is found through a further step.
func (a amount) adjusted(step func(row []string, value float64) (float64, error)) amount {
	before := a.in
	a.in = func(row []string) (float64, bool, error) {
		value, found, err := before(row)
		if err == nil && found {
			value, err = step(row, value)
		}
		return value, found, err
	}
	return a
}

// without finds no value in the rows that a test picks out.
func (a amount) without(leftOut func(row []string) bool) amount {
	before := a.in
	a.in = func(row []string) (float64, bool, error) {
		if leftOut(row) {
			return 0, false, nil
		}
		return before(row)
	}
	return a
}

// inSharesOfAGPU counts a MIG slice as its part of a GPU.
func (a amount) inSharesOfAGPU(types *gpuTypes, typeColumn int) amount {
	return a.adjusted(func(row []string, value float64) (float64, error) {
		return value * types.of(row[typeColumn]).share, nil
	})
}

// ofOneGPU refuses what a single GPU cannot count, such as a percentage.
func (a amount) ofOneGPU(deviceColumn string) amount {
	a.unit = catalog.GPU
	return a.adjusted(func(_ []string, value float64) (float64, error) {
		if value > 1 {
			return 0, fmt.Errorf("each row is one GPU, by its %q, so %v is a percentage or a size and no count: "+
				"export 1 for a busy GPU and 0 for an idle one, or divide it in value_column", deviceColumn, value)
		}
		return value, nil
	})
}
