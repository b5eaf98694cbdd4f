package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// These match a name's words.
var (
	moneyName = regexp.MustCompile(`[$]|cost|price|\b(usd|spend|spent|dollars|charges?)\b`)
	rateName  = regexp.MustCompile(`\b(hourly|per (hour|hr|h)|an hour|rate)\b`)
	// payerName is such as cost_center, whose numbers are no money.
	payerName = regexp.MustCompile(`(center|centre|code|category|\bid)$`)
	// notHourlyDollars is money of another currency, or for another span than the row's hour.
	notHourlyDollars = regexp.MustCompile(
		`[€£%]|\b(eur|gbp|jpy|cny|inr|cad|aud|chf|cents|percent|cumulative|running total|to date|[my]td|` +
			`daily|weekly|monthly|yearly|annual|per (day|week|month|year)|saved|savings|forecast|budget)\b`)
	// uncoveredLabel is a label's value for a charge that no Savings Plan covers, or that repeats another.
	uncoveredLabel = regexp.MustCompile(
		`\b(spot|reserved|ri|tax|credits?|refunds?|fees?|negation|support|unused|storage|ebs|s3|data transfer|` +
			`capacity blocks?|discounted usage)\b`)
)

// dollarsSheet reads a plain table as hourly_spend. Only the user can say that a Savings Plan could cover it.
func (r *reading) dollarsSheet(t table) (*sheet, error) {
	s, err := r.plainSheet(t.withoutDollarSigns())
	if err != nil {
		return nil, err
	}
	isRate := r.spec.valueHasArithmetic() || rateName.MatchString(wordsOf(s.amount.name))
	if s.holdsJobs() && !isRate {
		s.amount = s.amount.adjusted(s.checkLastsAnHour)
	}
	s.caveats = append(s.caveats, "The table is taken to hold dollars an hour at On-Demand prices, all of which a "+
		"Savings Plan could cover. If it has Spot, Reserved Instances, storage or fees, the floor is too high.")
	return s, s.checkChargesAreCovered()
}

// inferredDollars takes the one numeric column that is named as money, or else what any other unit would take.
func (r *reading) inferredDollars(s *sheet) (amount, error) {
	money := those(s.freeColumns(), func(column int) bool {
		name := wordsOf(s.header[column])
		mayBeNumbers := s.mostly(column, looksLikeNumber) || len(s.cells(column)) == 0
		return moneyName.MatchString(name) && !payerName.MatchString(name) && mayBeNumbers
	})
	if len(money) == 0 {
		return r.inferredAmount(s)
	}
	column, err := s.columnOrOnly("value_column", "", money)
	if err != nil {
		return amount{}, err
	}
	if notHourlyDollars.MatchString(wordsOf(s.header[column])) {
		objection := "its name says another currency, period or measure: export what each hour cost, in USD"
		return amount{}, errNotACount(fmt.Sprintf("the column %q", s.header[column]), objection, r.pool.Unit)
	}
	return r.columnAmount(s.table, column), nil
}

// checkLastsAnHour refuses a cost that is the total of a longer row, which would pass for that of each of its hours.
func (s *sheet) checkLastsAnHour(row []string, dollars float64) (float64, error) {
	job, err := s.jobTimes(row)
	if err == nil && job.End > job.Start+hourSeconds {
		err = fmt.Errorf("the row lasts over an hour, so %s may be its total and no hourly rate: "+
			"export a row for each hour, or a column such as cost_per_hour", s.amount.name)
	}
	return dollars, err
}

// checkChargesAreCovered refuses to add up rows that a label says are of other charges, until where chooses.
func (s *sheet) checkChargesAreCovered() error {
	isUncovered := func(value string) bool { return uncoveredLabel.MatchString(wordsOf(value)) }
	for _, column := range except(s.freeColumns(), s.amount.columns) {
		values := distinctCells(s.cells(column))
		name := s.bareName(column)
		switch {
		case strings.Contains(name, "currency") && slices.ContainsFunc(values, isNotUSD):
			return fmt.Errorf("by %q, the rows are in %s, and hourly_spend is in USD: export dollars",
				s.header[column], listSome(values))
		case slices.ContainsFunc(values, isUncovered):
			return fmt.Errorf("by %q, some rows are charges that no Savings Plan covers (%s): "+
				"name in where the values that count", s.header[column], listSome(values))
		}
	}
	return nil
}

func isNotUSD(currency string) bool { return !strings.EqualFold(currency, "USD") }

// withoutDollarSigns reads $1,200.50 as a spreadsheet means it.
func (t table) withoutDollarSigns() table {
	strip := func(row []string) {
		for i, cell := range row {
			if number, signed := strings.CutPrefix(cell, "$"); signed {
				row[i] = strings.TrimSpace(number)
			}
		}
	}
	for _, row := range t.preview {
		strip(row)
	}
	scanFile := t.scan
	t.scan = func(needed sieve, visit visitRow) error {
		return scanFile(needed, func(row []string, place int) error {
			strip(row)
			return visit(row, place)
		})
	}
	return t
}
