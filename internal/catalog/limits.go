package catalog

import (
	"slices"
	"strings"
)

// LimitsSource says where the booking limits come from, and when they were read.
const LimitsSource = "the EC2 User Guide and the AWS SDK for Go (ec2 v1.356.1), read on 2026-12-25"

// FutureLimits are AWS's terms for a future-dated reservation.
type FutureLimits struct {
	MinLeadDays int `json:"min_lead_days"`
	MaxLeadDays int `json:"max_lead_days"`
	// AdvisedLeadDays is also when cancelling stops being free.
	AdvisedLeadDays int `json:"advised_lead_days"`
	MaxPostponeDays int `json:"max_postpone_days"`
	MinVCPUs        int `json:"min_vcpus"`
	// MinCommitmentDays has a key for each eligible Series. The SDK's list lacks u and x, which the guide has.
	MinCommitmentDays map[string]int `json:"min_commitment_days"`
}

// BlockLimits are AWS's terms for a Capacity Block.
type BlockLimits struct {
	MaxLeadDays       int `json:"max_lead_days"`
	MaxInstances      int `json:"max_instances"`
	MaxTotalInstances int `json:"max_total_instances"`
	// Durations are whole days up to MaxDailyStepDays, then whole weeks up to MaxDurationDays.
	MaxDailyStepDays int `json:"max_daily_step_days"`
	MaxDurationDays  int `json:"max_duration_days"`
	// MaxExtensionLeadDays is how long before its end a block can first be extended.
	MaxExtensionLeadDays int `json:"max_extension_lead_days"`
	// AWS starts terminating instances this long before the end.
	TerminationMinutes            int      `json:"termination_minutes"`
	UltraServerTerminationMinutes int      `json:"ultraserver_termination_minutes"`
	Series                        []string `json:"series"`
}

// CalendarLimits are Google's terms for GPUs in calendar mode.
type CalendarLimits struct {
	MinLeadHours    int `json:"min_lead_hours"`
	MaxLeadDays     int `json:"max_lead_days"`
	MaxDurationDays int `json:"max_duration_days"`
	MaxInstances    int `json:"-"`
}

// CalendarMode has the least lead as users report it, and the rest from Google's documentation (2026).
var CalendarMode = CalendarLimits{MinLeadHours: 87, MaxLeadDays: 60, MaxDurationDays: 90, MaxInstances: 80}

// The limits as LimitsSource gives them.
var (
	Future = FutureLimits{
		MinLeadDays: 5, MaxLeadDays: 120, AdvisedLeadDays: 56, MaxPostponeDays: 30, MinVCPUs: 32,
		MinCommitmentDays: map[string]int{"c": 14, "g": 14, "i": 14, "m": 14, "r": 14, "t": 14, "u": 84, "x": 84},
	}
	Block = BlockLimits{
		MaxLeadDays: 56, MaxInstances: 64, MaxTotalInstances: 256, MaxDailyStepDays: 14, MaxDurationDays: 182,
		MaxExtensionLeadDays: 57, TerminationMinutes: 30, UltraServerTerminationMinutes: 60, Series: []string{"p", "trn"},
	}
)

// LongSeries are the series whose first letter would put them in another one.
var LongSeries = []string{"dl", "hpc", "inf", "mac", "trn", "vt"}

// Series gives the letters that AWS groups a type under: "p" for p5.48xlarge, "trn" for trn2.48xlarge.
func Series(instanceType string) string {
	if i := slices.IndexFunc(LongSeries, func(series string) bool { return strings.HasPrefix(instanceType, series) }); i >= 0 {
		return LongSeries[i]
	}
	return instanceType[:min(1, len(instanceType))]
}

// ValidDuration reports whether a block or an extension can be this many days long.
func (l BlockLimits) ValidDuration(days int) bool {
	return days >= 1 && days <= l.MaxDurationDays && (days <= l.MaxDailyStepDays || days%7 == 0)
}
