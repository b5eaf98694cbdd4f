package athena

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// The columns of the statement's result.
const (
	hourStartColumn = iota
	instanceTypeColumn
	instanceHoursColumn
	longestLineColumn
	columnCount
)

// bill is the query's result, in the pool's unit.
type bill struct {
	pool  usage.Pool
	hours usage.Hourly
	// begins is the first hour with any line, so that hours in which the pool was idle count as missing.
	begins time.Time
}

func readBill(ctx context.Context, client *athena.Client, executionID *string, pool usage.Pool) (*bill, error) {
	b := &bill{pool: pool, hours: usage.Hourly{}}
	pages := athena.NewGetQueryResultsPaginator(client, &athena.GetQueryResultsInput{QueryExecutionId: executionID})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		if page.ResultSet == nil {
			continue
		}
		for _, row := range page.ResultSet.Rows {
			err := b.add(row)
			if err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

func (b *bill) add(row types.Row) error {
	var cells [columnCount]string
	for i := range min(len(cells), len(row.Data)) {
		cells[i] = aws.ToString(row.Data[i].VarCharValue)
	}
	isHeader := cells[hourStartColumn] == "hour_start"
	if isHeader || cells[hourStartColumn] == "" {
		return nil
	}
	start, startErr := strconv.ParseInt(cells[hourStartColumn], 10, 64)
	instanceHours, hoursErr := strconv.ParseFloat(cells[instanceHoursColumn], 64)
	longestSeconds, longestErr := strconv.Atoi(cells[longestLineColumn])
	err := errors.Join(startErr, hoursErr, longestErr)
	if err != nil {
		return fmt.Errorf("the row %q could not be read: %w", cells, err)
	}
	if longestSeconds > 3600 {
		return fmt.Errorf(
			"a line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity",
			longestSeconds/3600)
	}
	instanceType := cells[instanceTypeColumn]
	if instanceType == "" {
		b.begins = time.Unix(start, 0)
		return nil
	}
	units := instanceHours * b.pool.UnitsPerInstance[instanceType]
	return b.hours.Add(time.Unix(start, 0), units, units)
}
