package athena

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
	amountColumn
	longestLineColumn
	digestColumn
	placeColumn
	columnCount
)

// mostRows bounds the memory of a result. It is three years of a hundred pools.
const mostRows = 3_000_000

var regionOfPlace = regexp.MustCompile(`^[a-z-]+[0-9]+`)

// bill is the query's result.
type bill struct {
	lines []line
	// begins is the first hour with any line, so that hours in which a pool was idle count as missing.
	begins, ends time.Time
	reuseRefused bool
	// lacksProduct is set if the table has no column of product codes.
	lacksProduct bool
}

// line is the sum of one hour, type and place.
type line struct {
	start               int64
	instanceType, place string
	amount              float64
	longestSeconds      int
}

// region is empty for a line that names no zone.
func (l line) region() string { return regionOfPlace.FindString(l.place) }

func (l line) isLocal() bool { return l.region() != l.place }

func (b *bill) read(ctx context.Context, client *athena.Client, executionID *string) error {
	pages := athena.NewGetQueryResultsPaginator(client, &athena.GetQueryResultsInput{QueryExecutionId: executionID})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		if page.ResultSet == nil {
			continue
		}
		for _, row := range page.ResultSet.Rows {
			err := b.add(row)
			if err != nil {
				return err
			}
		}
	}
	return nil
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
	amount, amountErr := strconv.ParseFloat(cells[amountColumn], 64)
	longestSeconds, longestErr := strconv.Atoi(cells[longestLineColumn])
	err := errors.Join(startErr, amountErr, longestErr)
	switch {
	case err != nil:
		return fmt.Errorf("the row %q could not be read: %w", cells, err)
	case cells[instanceTypeColumn] == "":
		b.begins = time.Unix(start, 0)
		return nil
	case len(b.lines) == mostRows:
		return fmt.Errorf("the result has over %d rows, which is the limit: "+
			"shorten the window, or narrow the pools by type or region", mostRows)
	}
	b.lines = append(b.lines, line{
		start:          start,
		instanceType:   cells[instanceTypeColumn],
		place:          cells[placeColumn],
		amount:         amount,
		longestSeconds: longestSeconds,
	})
	return nil
}

// series adds up some of the lines, over all the bill's hours.
func (b *bill) series(lines []line, unitsIn func(line) float64) (usage.Series, error) {
	hours := usage.Hourly{}
	for _, l := range lines {
		if l.longestSeconds > 3600 {
			return usage.Series{}, fmt.Errorf(
				"a line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity",
				l.longestSeconds/3600)
		}
		err := hours.Add(time.Unix(l.start, 0), unitsIn(l), unitsIn(l))
		if err != nil {
			return usage.Series{}, err
		}
	}
	return hours.Series(b.begins, b.ends, usage.HourlyMeans)
}

// caveats follows what counts with the doubts that any query leaves.
func (b *bill) caveats(whatCounts string) []string {
	caveats := []string{whatCounts + " A table that holds several versions of one export would count them all."}
	if b.reuseRefused {
		caveats = append(caveats,
			"The workgroup does not reuse results, as when Athena manages them, so each read is a billed scan.")
	}
	if b.lacksProduct {
		caveats = append(caveats,
			"The table has no "+productColumn+", so fees that EMR bills by the instance-hour would count too.")
	}
	return caveats
}
