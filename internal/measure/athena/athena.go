// Package athena reads usage from a CUR 2.0 table. Athena adds up the lines, and only hourly rows come back.
package athena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	// billingLag is how long a bill's last hours may be incomplete.
	billingLag          = 48 * time.Hour
	queryLimit          = 30 * time.Minute
	defaultReuseMinutes = 24 * 60
)

// Spec names the table.
type Spec struct {
	Database       string `json:"database"`
	Table          string `json:"table"`
	Workgroup      string `json:"workgroup"`
	OutputLocation string `json:"output_location"`
	// Region is Athena's, if that is not the pool's.
	Region        string   `json:"region"`
	AccountIDs    []string `json:"account_ids"`
	IncludeSpot   bool     `json:"include_spot"`
	Unpartitioned bool     `json:"unpartitioned"`
	// ReuseMinutes is how old a result Athena may give again, without a billed scan.
	ReuseMinutes *int32 `json:"reuse_minutes"`
}

// Kind names the source in results.
func (Spec) Kind() string { return "athena" }

// Name is the table.
func (s Spec) Name() string { return "Athena " + s.Database + "." + s.Table }

// Read returns the hours from where the bill begins in the window.
func (s Spec) Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	series, err := s.read(ctx, access, pool, window)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return series, err
}

func (s Spec) read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (series usage.Series, err error) {
	// Ending at midnight keeps the query the same all day, so that its result can be reused.
	start, end, err := window.Span(access.Clock.Now().Add(-billingLag).Truncate(24 * time.Hour))
	if err != nil {
		return series, err
	}
	sql, parameters, err := s.query(pool, start, end)
	if err != nil {
		return series, err
	}
	cfg, err := access.Config(ctx, awsconfig.Athena, cmp.Or(s.Region, pool.Region))
	if err != nil {
		return series, err
	}
	client := athena.NewFromConfig(cfg)
	id, err := s.run(ctx, client, access.Clock, sql, parameters)
	if err != nil {
		return series, err
	}
	bill := bill{pool: pool, hours: usage.Hourly{}}
	for pages := athena.NewGetQueryResultsPaginator(client, &athena.GetQueryResultsInput{QueryExecutionId: id}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err == nil && page.ResultSet != nil {
			err = bill.add(page.ResultSet.Rows)
		}
		if err != nil {
			return series, err
		}
	}
	if len(bill.hours) == 0 {
		return series, fmt.Errorf("no line bills a running %s in %s in the window: check the pool, and that the table's partitions are loaded", strings.Join(pool.InstanceTypes, " or "), pool.Region)
	}
	series, err = bill.hours.Series(bill.begins, end, usage.HourlyMeans)
	series.Caveats = []string{"A bill counts instances that ran, busy or not. Idle reservation hours are left out. A table that holds several versions of one export would count them all."}
	return series, err
}

// run starts the query and waits for it. A query that is left behind goes on scanning, so it is stopped.
func (s Spec) run(ctx context.Context, client *athena.Client, clock poll.Clock, sql string, parameters []string) (*string, error) {
	input := &athena.StartQueryExecutionInput{QueryString: &sql, ExecutionParameters: parameters, WorkGroup: new(cmp.Or(s.Workgroup, "primary"))}
	if minutes := cmp.Or(s.ReuseMinutes, new(int32(defaultReuseMinutes))); *minutes > 0 {
		input.ResultReuseConfiguration = &types.ResultReuseConfiguration{ResultReuseByAgeConfiguration: &types.ResultReuseByAgeConfiguration{Enabled: true, MaxAgeInMinutes: minutes}}
	}
	if s.OutputLocation != "" {
		input.ResultConfiguration = &types.ResultConfiguration{OutputLocation: &s.OutputLocation}
	}
	lingering, cancel := poll.Linger(ctx, 10*time.Second)
	defer cancel()
	started, err := client.StartQueryExecution(lingering, input)
	if err != nil {
		return nil, err
	}
	var status types.QueryExecutionStatus
	err = clock.Until(ctx, queryLimit, func() (bool, error) {
		reply, err := client.GetQueryExecution(ctx, &athena.GetQueryExecutionInput{QueryExecutionId: started.QueryExecutionId})
		if err != nil || reply.QueryExecution == nil || reply.QueryExecution.Status == nil {
			return false, err
		}
		status = *reply.QueryExecution.Status
		return status.State != types.QueryExecutionStateQueued && status.State != types.QueryExecutionStateRunning, nil
	})
	if err != nil {
		_, stopErr := client.StopQueryExecution(lingering, &athena.StopQueryExecutionInput{QueryExecutionId: started.QueryExecutionId})
		return nil, errors.Join(err, stopErr)
	}
	if status.State != types.QueryExecutionStateSucceeded {
		return nil, fmt.Errorf("the query %s: %s. The table must be CUR 2.0; if it has no billing_period, set unpartitioned", strings.ToLower(string(status.State)), aws.ToString(status.StateChangeReason))
	}
	return started.QueryExecutionId, nil
}

type bill struct {
	pool   usage.Pool
	hours  usage.Hourly
	begins time.Time
}

func (b *bill) add(rows []types.Row) error {
	for _, row := range rows {
		var cells [4]string
		for i := range min(len(cells), len(row.Data)) {
			cells[i] = aws.ToString(row.Data[i].VarCharValue)
		}
		if cells[0] == "hour_start" || cells[0] == "" {
			continue
		}
		start, startErr := strconv.ParseInt(cells[0], 10, 64)
		amount, amountErr := strconv.ParseFloat(cells[2], 64)
		longest, longestErr := strconv.Atoi(cells[3])
		units := amount * b.pool.UnitsPerInstance[cells[1]]
		switch err := errors.Join(startErr, amountErr, longestErr); {
		case err != nil:
			return fmt.Errorf("the row %q could not be read: %w", cells, err)
		case longest > 3600:
			return fmt.Errorf("a line covers %d hours, so the bill is coarser than hourly: export it with hourly granularity", longest/3600)
		case cells[1] == "":
			b.begins = time.Unix(start, 0)
		default:
			if err := b.hours.Add(time.Unix(start, 0), units, units); err != nil {
				return err
			}
		}
	}
	return nil
}
