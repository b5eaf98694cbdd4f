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

// The values of RampSpec.Growth.
const (
	LinearGrowth   = "linear"
	CompoundGrowth = "compound"
)

const (
	defaultRampMonths = 12
	monthLayout       = "2006-01"
	// largestShare catches a percentage that was meant as a share.
	largestShare = 2
)

// RampSpec asks how many instances to add, and when. Growth is a share per month.
type RampSpec struct {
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

	EarlierForecast []PlannedMonth `json:"earlier_forecast"`
}

// Held is instances that are already reserved. Expires is zero for never.
type Held struct {
	Count   int64     `json:"instance_count"`
	Expires time.Time `json:"expires"`
	// CommittedUntil is when they can first be released. It is zero for at any time.
	CommittedUntil time.Time `json:"committed_until"`
}

// RampResult is the instances to add, month by month.
type RampResult struct {
	Months            int      `json:"months"`
	Growth            string   `json:"growth"`
	PeakFactor        float64  `json:"peak_factor"`
	Schedule          []Month  `json:"schedule"`
	TotalNetNew       int64    `json:"total_net_new"`
	DeadlineInstances *int64   `json:"deadline_instances"`
	Request           string   `json:"request"`
	Flags             []string `json:"flags"`
	Caveats           []string `json:"caveats"`

	Advice       string    `json:"advice"`
	Releases     []Release `json:"releases"`
	TotalRelease int64     `json:"total_release"`
	// HistoryGrowth is a share per month. It is nil without eight weeks of history.
	HistoryGrowth *float64        `json:"history_growth"`
	Review        []ReviewedMonth `json:"review"`
}

// Month is one step of a ramp, in instances.
type Month struct {
	Month  string `json:"month"`
	Needed int64  `json:"needed"`
	Held   int64  `json:"held"`
	NetNew int64  `json:"net_new"`
	// ReleaseOnSlip is what would be idle in this month if demand came SlipMonths late.
	ReleaseOnSlip int64 `json:"release_on_slip"`
	// Idle is what is held and not needed, before any release.
	Idle int64 `json:"idle"`
}

// Ramp turns demand and its drivers into net-new instances per month.
func Ramp(spec RampSpec, now time.Time) (RampResult, error) {
	firstMonthIsOver := !spec.monthStart(1).After(now)
	if firstMonthIsOver {
		return RampResult{}, fmt.Errorf("start_date is in the past, in %s: start in %s or later. "+
			"To compare an old plan with what happened, give its schedule as earlier_forecast",
			spec.Start.Format(monthLayout), now.UTC().Format(monthLayout))
	}
	today, err := spec.today()
	if err != nil {
		return RampResult{}, err
	}
	r := RampResult{
		Months:     cmp.Or(spec.Months, defaultRampMonths),
		Growth:     cmp.Or(spec.Growth, LinearGrowth),
		PeakFactor: cmp.Or(spec.PeakFactor, today.peakFactor),
		Flags:      []string{},
		Caveats:    []string{},
	}
	err = spec.validate(r.PeakFactor)
	if err != nil {
		return RampResult{}, err
	}
	neededToday := today.instances * r.PeakFactor * spec.buffer()
	err = usage.CheckValue(neededToday * max(1, spec.growthAfter(r.Months)))
	if err != nil {
		return RampResult{}, err
	}
	r.addSchedule(spec, neededToday)

	if spec.GPUHours > 0 {
		instances, err := InstancesFor(spec.InstanceType, spec.GPUHours/spec.DeadlineDays/dayHours)
		if err != nil {
			return RampResult{}, err
		}
		r.DeadlineInstances = &instances
		r.Caveats = append(r.Caveats, "deadline_instances assumes that the work scales perfectly and never restarts.")
	}
	r.addFlags(spec, today.peakFactor)
	err = r.addReview(spec)
	if err != nil {
		return RampResult{}, err
	}
	r.addReleases(spec)
	r.Advice = r.advice(spec)
	if slices.Contains(r.Flags, demandFallingFlag) {
		r.Advice += " Demand is falling, so measure again before you ask for them."
	}
	r.Request = r.request(spec)
	return r, nil
}

// InstancesFor is how many instances of a type hold some GPUs.
func InstancesFor(instanceType string, gpus float64) (int64, error) {
	shape, _ := catalog.Lookup(instanceType)
	if shape.GPUs == 0 {
		return 0, fmt.Errorf("%q has no GPUs, or is not in the catalog", instanceType)
	}
	err := usage.CheckValue(gpus)
	if err != nil {
		return 0, err
	}
	return decimal.Ceil(gpus / shape.GPUs), nil
}

// baseline is the demand that a ramp starts from.
type baseline struct {
	// instances is the mean, and peakFactor the peak over that.
	instances, peakFactor float64
}

func (s RampSpec) today() (baseline, error) {
	gpusForRequests := s.RequestsPerSecond * s.GPUSeconds
	hasHistory, hasRequests := s.History != nil, gpusForRequests != 0
	if hasHistory == hasRequests {
		return baseline{}, errors.New("give either a history, or requests_per_second with gpu_seconds_per_request")
	}
	var unitsPerInstance, mean, peak float64
	if hasHistory {
		lastMonth := Demand(s.History.Means()).last(monthHours)
		unitsPerInstance = s.History.UnitsPerInstance[s.InstanceType]
		mean, peak = lastMonth.Mean(), slices.Max(lastMonth)
	} else {
		shape, _ := catalog.Lookup(s.InstanceType)
		unitsPerInstance = shape.GPUs
		mean, peak = gpusForRequests, gpusForRequests
	}
	if unitsPerInstance == 0 {
		return baseline{}, fmt.Errorf("%s is not in the history's pool, or has no GPUs in the catalog", s.InstanceType)
	}
	return baseline{instances: mean / unitsPerInstance, peakFactor: max(1, share(peak, mean))}, nil
}

func (s RampSpec) validate(peakFactor float64) error {
	shareTooLarge := s.TargetUtilization > 1 ||
		max(s.Headroom, s.ModelGrowth, s.DataGrowth, s.DepthGrowth) > largestShare
	hasWork, hasDeadline := s.GPUHours > 0, s.DeadlineDays > 0
	if min(s.ModelGrowth, s.DataGrowth, s.DepthGrowth) <= -1 {
		return errors.New("a decline is a share of under 1 a month: write a fall of 5% as -0.05")
	}
	if peakFactor < 1 || shareTooLarge || hasWork != hasDeadline {
		return errors.New("peak_factor is at least 1; growth, headroom and target_utilization are shares " +
			"(write 20% as 0.2); and gpu_hours goes with deadline_days")
	}
	return nil
}

// buffer is the larger of the headroom and the target utilization, which are two ways to state the same thing.
func (s RampSpec) buffer() float64 { return max(1+s.Headroom, 1/cmp.Or(s.TargetUtilization, 1)) }

// monthStart counts the ramp's months from 0.
func (s RampSpec) monthStart(month int) time.Time {
	return time.Date(s.Start.Year(), s.Start.Month()+time.Month(month), 1, 0, 0, 0, 0, time.UTC)
}

// growthAfter is the demand after some months, as a multiple of today's.
func (s RampSpec) growthAfter(months int) float64 {
	multiple := 1.0
	for _, rate := range []float64{s.ModelGrowth, s.DataGrowth, s.DepthGrowth} {
		if s.Growth == CompoundGrowth {
			multiple *= math.Pow(1+rate, float64(months))
		} else {
			multiple += rate * float64(months)
		}
	}
	// A straight decline ends at nothing.
	return max(0, multiple)
}

// heldUntil leaves out what expires sooner, since what ends during a month must be replaced for that month.
func (s RampSpec) heldUntil(end time.Time) int64 {
	var count int64
	for _, held := range s.Held {
		if held.lastsUntil(end) {
			count += held.Count
		}
	}
	return count
}

func (r *RampResult) addSchedule(spec RampSpec, neededToday float64) {
	neededAfter := func(months int) int64 { return decimal.Ceil(neededToday * spec.growthAfter(max(0, months))) }
	for i := range r.Months {
		month := Month{
			Month:  spec.monthStart(i).Format(monthLayout),
			Needed: neededAfter(i),
			Held:   spec.heldUntil(spec.monthStart(i + 1)),
		}
		month.Idle = max(0, month.Held-month.Needed)
		month.NetNew = max(0, month.Needed-month.Held-r.TotalNetNew)
		r.TotalNetNew += month.NetNew
		idleIfLate := month.Needed - neededAfter(i-spec.SlipMonths)
		month.ReleaseOnSlip = min(r.TotalNetNew, max(0, idleIfLate))
		r.Schedule = append(r.Schedule, month)
	}
}

func (r *RampResult) request(spec RampSpec) string {
	if r.TotalNetNew == 0 {
		return "No new capacity is needed."
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Capacity request: %d x %s, net of what we hold\n", r.TotalNetNew, spec.InstanceType)
	for _, month := range r.Schedule {
		if month.NetNew > 0 {
			fmt.Fprintf(&text, "  %s: %d more (%d in all)\n", month.Month, month.NetNew, month.Needed)
		}
	}
	if len(spec.Regions) > 0 {
		fmt.Fprintf(&text, "Acceptable regions: %s\n", strings.Join(spec.Regions, ", "))
	}
	if len(spec.AcceptableTypes) > 0 {
		fmt.Fprintf(&text, "Other acceptable types: %s\n", strings.Join(spec.AcceptableTypes, ", "))
	}
	fmt.Fprintf(&text, "Basis: %s growth to %.2f times today's demand, at a peak of %.2f times the mean",
		r.Growth, spec.growthAfter(r.Months-1), r.PeakFactor)
	return text.String()
}
