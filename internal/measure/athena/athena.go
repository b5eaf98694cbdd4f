// Package athena reads usage from a CUR 2.0 table. Athena adds up the lines, and only hourly rows come back.
//
// A bill can err high in three ways: it counts instances that ran but were idle, it cannot show a dip inside an
// hour, and a table that holds several versions of one export counts them all. Caveats say so.
package athena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
	if pool.CountsSpend() {
		return s.readSpend(ctx, access, pool, window)
	}
	if !pool.Named() {
		return usage.Series{}, errors.New(
			"a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	bill, err := s.ask(ctx, access, s.ofInstances(pool), pool.Region, window)
	if err != nil {
		return usage.Series{}, err
	}
	return s.seriesOf(pool, bill.lines, bill)
}

// ask asks about EC2's lines, or about those of any product if the table does not tell them apart.
func (s Spec) ask(
	ctx context.Context, access awsconfig.Access, asked question, poolsRegion string, window usage.Window,
) (*bill, error) {
	b, err := s.askOnce(ctx, access, asked.onlyOfEC2(), poolsRegion, window)
	// A query that names a column which the table lacks fails before it scans anything.
	lacksProduct := err != nil && strings.Contains(err.Error(), productColumn)
	if !lacksProduct {
		return b, err
	}
	b, err = s.askOnce(ctx, access, asked, poolsRegion, window)
	if err != nil {
		return nil, err
	}
	b.lacksProduct = true
	return b, nil
}

// askOnce runs one query. Athena is asked in its own region, or else in the pool's.
func (s Spec) askOnce(
	ctx context.Context, access awsconfig.Access, asked question, poolsRegion string, window usage.Window,
) (*bill, error) {
	// Ending at midnight keeps the query the same all day, so that its result can be reused.
	lastMidnight := access.Clock.Now().Add(-billingLag).Truncate(24 * time.Hour)
	start, end, err := window.Span(lastMidnight)
	if err != nil {
		return nil, err
	}
	query, err := s.query(asked, start, end)
	if err != nil {
		return nil, err
	}
	cfg, err := access.Config(ctx, awsconfig.Athena, cmp.Or(s.Region, poolsRegion))
	if err != nil {
		return nil, err
	}
	client := athena.NewFromConfig(cfg)
	executionID, reuseRefused, err := s.run(ctx, client, access.Clock, query)
	if err != nil {
		return nil, err
	}
	b := &bill{ends: end, reuseRefused: reuseRefused}
	return b, b.read(ctx, client, executionID)
}

// seriesOf adds up some of a bill's lines in the pool's unit.
func (s Spec) seriesOf(pool usage.Pool, lines []line, b *bill) (usage.Series, error) {
	// Capacity in the region cannot serve a Local Zone's demand, so that counts only where the pool names it.
	counted := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.isLocal() && len(pool.Zones) == 0 })
	if len(counted) == 0 {
		return usage.Series{}, fmt.Errorf("no line bills a running %s in the window: check the pool, "+
			"that its zones are names in %s and not IDs, and that the table's partitions are loaded",
			pool.InWords(), pool.Region)
	}
	series, err := b.series(counted, func(l line) float64 { return l.amount * pool.UnitsPerInstance[l.instanceType] })
	series.Caveats = b.caveats("A bill counts instances that ran, busy or not. Idle reservation hours are left out.")
	series.ReadAs = s.readAs("instance-hours from line_item_usage_amount", pool)
	return series, err
}

func (s Spec) readAs(amount string, pool usage.Pool) string {
	text := "CUR 2.0; " + amount + ", of running " + pool.InWords()
	if s.IncludeSpot {
		text += ", with Spot"
	}
	if len(s.AccountIDs) > 0 {
		text += "; accounts " + words.Some(s.AccountIDs)
	}
	return text
}
