package decide

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// RampQuestion asks how many instances to add, and when. Growth is a share per month.
type RampQuestion struct {
	InstanceType      string         `json:"instance_type"`
	Start             time.Time      `json:"start_date"`
	Months            int            `json:"months"`
	History           *usage.History `json:"history"`
	RequestsPerSecond float64        `json:"requests_per_second"`
	GPUSeconds        float64        `json:"gpu_seconds_per_request"`

	ModelGrowth       float64 `json:"model_growth"`
	DataGrowth        float64 `json:"data_growth"`
	DepthGrowth       float64 `json:"inference_depth_growth"`
	Growth            string  `json:"growth"`
	PeakFactor        float64 `json:"peak_factor"`
	Headroom          float64 `json:"headroom"`
	TargetUtilization float64 `json:"target_utilization"`
	Held              []Held  `json:"held"`

	SlipMonths      int      `json:"slip_months"`
	Regions         []string `json:"acceptable_regions"`
	AcceptableTypes []string `json:"acceptable_types"`
	GPUHours        float64  `json:"gpu_hours"`
	DeadlineDays    float64  `json:"deadline_days"`
}

// Held is instances that are already reserved. Expires is zero for never.
type Held struct {
	Count   int64     `json:"instance_count"`
	Expires time.Time `json:"expires"`
}

// Month is one step of a ramp, in instances.
type Month struct {
	Month  string `json:"month"`
	Needed int64  `json:"needed"`
	Held   int64  `json:"held"`
	NetNew int64  `json:"net_new"`
	// ReleaseOnSlip is what would be idle in this month if demand came SlipMonths late.
	ReleaseOnSlip int64 `json:"release_on_slip"`
}

// Ramp answers a RampQuestion.
type Ramp struct {
	Months            int      `json:"months"`
	Growth            string   `json:"growth"`
	PeakFactor        float64  `json:"peak_factor"`
	Schedule          []Month  `json:"schedule"`
	TotalNetNew       int64    `json:"total_net_new"`
	DeadlineInstances *int64   `json:"deadline_instances"`
	Request           string   `json:"request"`
	Flags             []string `json:"flags"`
	Caveats           []string `json:"caveats"`
}

// InstancesFor is how many instances of a type hold some GPUs.
func InstancesFor(instanceType string, gpus float64) (int64, error) {
	shape, _ := catalog.Lookup(instanceType)
	if shape.GPUs == 0 {
		return 0, fmt.Errorf("%q has no GPUs, or is not in the catalog", instanceType)
	}
	if err := usage.CheckValue(gpus); err != nil {
		return 0, err
	}
	return int64(math.Ceil(decimal.Round(gpus / shape.GPUs))), nil
}

// base is today's mean demand in instances, and the peak factor that a history shows.
func (q RampQuestion) base() (instances, peakFactor float64, err error) {
	if (q.History == nil) == (q.RequestsPerSecond*q.GPUSeconds == 0) {
		return 0, 0, errors.New("give either a history, or requests_per_second with gpu_seconds_per_request")
	}
	shape, _ := catalog.Lookup(q.InstanceType)
	size, mean, peak := shape.GPUs, q.RequestsPerSecond*q.GPUSeconds, q.RequestsPerSecond*q.GPUSeconds
	if q.History != nil {
		recent := Demand(q.History.Means()).last(monthHours)
		size, mean, peak = q.History.UnitsPerInstance[q.InstanceType], recent.Mean(), slices.Max(recent)
	}
	if size == 0 {
		return 0, 0, fmt.Errorf("%s is not in the history's pool, or has no GPUs in the catalog", q.InstanceType)
	}
	return mean / size, max(1, share(peak, mean)), nil
}

func (q RampQuestion) factor(month int) float64 {
	factor := 1.0
	for _, rate := range []float64{q.ModelGrowth, q.DataGrowth, q.DepthGrowth} {
		if q.Growth == "compound" {
			factor *= math.Pow(1+rate, float64(month))
		} else {
			factor += rate * float64(month)
		}
	}
	return factor
}

// PlanRamp turns demand and its drivers into net-new instances per month.
func PlanRamp(q RampQuestion) (Ramp, error) {
	base, measuredPeak, err := q.base()
	r := Ramp{Months: cmp.Or(q.Months, 12), Growth: cmp.Or(q.Growth, "linear"), PeakFactor: cmp.Or(q.PeakFactor, measuredPeak), Flags: []string{}, Caveats: []string{}}
	if err == nil && (r.PeakFactor < 1 || q.TargetUtilization > 1 || max(q.Headroom, q.ModelGrowth, q.DataGrowth, q.DepthGrowth) > 2 || (q.GPUHours > 0) != (q.DeadlineDays > 0)) {
		err = errors.New("peak_factor is at least 1; growth, headroom and target_utilization are shares (write 20% as 0.2); and gpu_hours goes with deadline_days")
	}
	// Headroom and a target utilization are the same buffer, so only the larger is applied.
	peak := base * r.PeakFactor * max(1+q.Headroom, 1/cmp.Or(q.TargetUtilization, 1))
	if err = cmp.Or(err, usage.CheckValue(peak*q.factor(r.Months))); err != nil {
		return r, err
	}
	needed := func(month int) int64 { return int64(math.Ceil(decimal.Round(peak * q.factor(max(0, month))))) }
	first := time.Date(q.Start.Year(), q.Start.Month(), 1, 0, 0, 0, 0, time.UTC)
	for i := range r.Months {
		month := Month{Month: first.AddDate(0, i, 0).Format("2006-01"), Needed: needed(i)}
		for _, held := range q.Held {
			// What expires during a month must be replaced for that month.
			if held.Expires.IsZero() || !held.Expires.Before(first.AddDate(0, i+1, 0)) {
				month.Held += held.Count
			}
		}
		month.NetNew = max(0, month.Needed-month.Held-r.TotalNetNew)
		r.TotalNetNew += month.NetNew
		month.ReleaseOnSlip = min(r.TotalNetNew, month.Needed-needed(i-q.SlipMonths))
		r.Schedule = append(r.Schedule, month)
	}
	if q.GPUHours > 0 {
		count, err := InstancesFor(q.InstanceType, q.GPUHours/q.DeadlineDays/dayHours)
		if r.DeadlineInstances = &count; err != nil {
			return r, err
		}
		r.Caveats = append(r.Caveats, "deadline_instances assumes that the work scales perfectly and never restarts.")
	}
	r.flag(q, measuredPeak)
	r.Request = r.request(q)
	return r, nil
}

func (r *Ramp) flag(q RampQuestion, measuredPeak float64) {
	raise := func(flag, caveat string) { r.Flags, r.Caveats = append(r.Flags, flag), append(r.Caveats, caveat) }
	switch {
	case q.Headroom > 0 && q.TargetUtilization > 0 && q.TargetUtilization < 1:
		raise("stacked_buffers", "headroom and target_utilization are the same buffer. Only the larger was applied.")
	case q.History != nil && q.PeakFactor > measuredPeak*1.1 && (q.Headroom > 0 || q.TargetUtilization > 0):
		raise("stacked_buffers", fmt.Sprintf("peak_factor is above the %.2f that the history shows, so it is a second buffer on top of the headroom.", measuredPeak))
	}
	if q.History == nil || r.Growth != "compound" || q.factor(1) == 1 {
		return
	}
	// Compounding shows as each month adding more than the one before.
	demand := Demand(q.History.Means())
	third := len(demand) / 3
	early, middle, late := demand[:third].Mean(), demand[third:2*third].Mean(), demand[2*third:].Mean()
	if promised := math.Pow(q.factor(1), float64(third)/monthHours) - 1; middle <= early || late-middle < (middle-early)*(1+promised/2) {
		raise("exponential_on_linear", "Growth is set to compound, and the history grows in a straight line or not at all.")
	}
}

func (r *Ramp) request(q RampQuestion) string {
	if r.TotalNetNew == 0 {
		return "No new capacity is needed."
	}
	lines := []string{fmt.Sprintf("Capacity request: %d x %s, net of what we hold", r.TotalNetNew, q.InstanceType)}
	for _, month := range r.Schedule {
		if month.NetNew > 0 {
			lines = append(lines, fmt.Sprintf("  %s: %d more (%d in all)", month.Month, month.NetNew, month.Needed))
		}
	}
	if len(q.Regions) > 0 {
		lines = append(lines, "Acceptable regions: "+strings.Join(q.Regions, ", "))
	}
	if len(q.AcceptableTypes) > 0 {
		lines = append(lines, "Other acceptable types: "+strings.Join(q.AcceptableTypes, ", "))
	}
	return strings.Join(append(lines, fmt.Sprintf("Basis: %s growth to %.2f times today's demand, at a peak of %.2f times the mean", r.Growth, q.factor(r.Months-1), r.PeakFactor)), "\n")
}
