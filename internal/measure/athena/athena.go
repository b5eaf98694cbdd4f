// Package athena reads usage from a CUR 2.0 table. Athena adds up the lines, and only hourly rows come back.
//
// A bill can err high in three ways: it counts instances that ran but were idle, it cannot show a dip inside an
// hour, and a table that holds several versions of one export counts them all. Caveats say so.
package athena

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/athena"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// billingLag is how long a bill's last hours may be incomplete.
const billingLag = 48 * time.Hour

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

// NeedsRegion is true, since a bill covers every region.
func (Spec) NeedsRegion() bool { return true }

// Read returns the hours from where the bill begins in the window.
func (s Spec) Read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	series, err := s.read(ctx, access, pool, window)
	if err != nil {
		return usage.Series{}, fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return series, nil
}

func (s Spec) read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	// Ending at midnight keeps the query the same all day, so that its result can be reused.
	lastMidnight := access.Clock.Now().Add(-billingLag).Truncate(24 * time.Hour)
	start, end, err := window.Span(lastMidnight)
	if err != nil {
		return usage.Series{}, err
	}
	query, err := s.query(pool, start, end)
	if err != nil {
		return usage.Series{}, err
	}
	cfg, err := access.Config(ctx, awsconfig.Athena, cmp.Or(s.Region, pool.Region))
	if err != nil {
		return usage.Series{}, err
	}
	client := athena.NewFromConfig(cfg)
	executionID, reuseRefused, err := s.run(ctx, client, access.Clock, query)
	if err != nil {
		return usage.Series{}, err
	}
	bill, err := readBill(ctx, client, executionID, pool)
	if err != nil {
		return usage.Series{}, err
	}
	if len(bill.hours) == 0 {
		return usage.Series{}, fmt.Errorf("no line bills a running %s in the window: check the pool, "+
			"that its zones are names in %s and not IDs, and that the table's partitions are loaded",
			pool.InWords(), pool.Region)
	}
	series, err := bill.hours.Series(bill.begins, end, usage.HourlyMeans)
	series.Caveats = []string{"A bill counts instances that ran, busy or not. Idle reservation hours are left out. " +
		"A table that holds several versions of one export would count them all."}
	if reuseRefused {
		series.Caveats = append(series.Caveats,
			"The workgroup does not reuse results, as when Athena manages them, so each read is a billed scan.")
	}
	series.ReadAs = s.readAs(pool)
	return series, err
}

func (s Spec) readAs(pool usage.Pool) string {
	text := "CUR 2.0; instance-hours from line_item_usage_amount, of running " + pool.InWords()
	if s.IncludeSpot {
		text += ", with Spot"
	}
	if len(s.AccountIDs) > 0 {
		text += "; accounts " + words.Some(s.AccountIDs)
	}
	return text
}
