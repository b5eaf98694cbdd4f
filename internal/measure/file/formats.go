package file

import (
	"errors"
	"fmt"
)

// identify is the one place that decides what a file is: a known export, by its signature, or else a plain table.
func (r *reading) identify(from source) (*sheet, error) {
	head, err := from.head()
	if err != nil {
		return nil, err
	}
	if isJSON(head) {
		return r.identifyAnswer(from, head)
	}
	t, err := tableOf(from, head)
	if err != nil {
		return nil, err
	}
	if len(t.header) > MaxColumns {
		return nil, fmt.Errorf("there are %d columns, and the limit is %d: export fewer", len(t.header), MaxColumns)
	}
	// A bill that lacks its amounts must not pass for a plain table of dollars, or every charge would count.
	if isBill(t) || r.pool.CountsSpend() && hasBillsStart(t) {
		return r.billSheet(t)
	}
	if t.preview == nil {
		t, err = t.withPreview()
		if err != nil {
			return nil, err
		}
	}
	t = r.withPartitions(t, from.path)
	// A user who names the amount of another cloud's bill has cut it down to a plain table.
	otherCloud := cloudOfBill(t)
	switch {
	case otherCloud != "" && r.spec.ValueColumn == "":
		return nil, errOtherCloudsBill(otherCloud)
	case isSlurm(t) && r.pool.CountsSpend():
		return nil, errors.New("the records of Slurm do not say what a job cost: measure hourly_spend from the bill")
	case isSlurm(t):
		return r.slurmSheet(t)
	case isNvidiaSMI(t):
		return r.nvidiaSMISheet(t)
	case r.pool.CountsSpend():
		return r.dollarsSheet(t)
	}
	return r.plainSheet(t)
}

// identifyAnswer tells the saved answers of APIs apart by the names in them.
func (r *reading) identifyAnswer(from source, head []byte) (*sheet, error) {
	switch {
	case r.pool.CountsSpend():
		return nil, errors.New("a saved answer does not say what a Savings Plan could cover: " +
			"measure hourly_spend from the bill, or from a table of dollars")
	case slurmAnswer.Match(head):
		return r.slurmJSONSheet(from)
	case datadogAnswer.Match(head):
		return r.datadogSheet(from)
	case metricDataAnswer.Match(head):
		return r.metricDataSheet(from)
	case metricStatisticsAnswer.Match(head):
		return r.metricStatisticsSheet(from)
	case prometheusAnswer.Match(head):
		return r.prometheusSheet(from)
	}
	return nil, errors.New("this JSON is not an answer of Prometheus's query_range, CloudWatch's get-metric-data or " +
		"get-metric-statistics, a Datadog query or sacct --json: export one of those, or a CSV")
}

// tableOf tells how a file's rows and columns are laid out.
func tableOf(from source, head []byte) (table, error) {
	if isParquet(head) {
		return parquetTable(from)
	}
	err := checkIsText(head)
	if err != nil {
		return table{}, err
	}
	lines := titleLinesOf(head)
	switch {
	case isNvidiaSMIScreen(lines):
		return table{}, errNvidiaSMIScreen
	case rulerLine(lines) > 0:
		return fixedWidthTable(from, lines)
	case parsableLine(lines) > 0:
		return parsableTable(from, lines)
	}
	return delimitedTable(from, head)
}
