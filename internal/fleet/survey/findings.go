// Package survey reads what one account holds in one region, once, for the checks of health, quota and waste. It changes nothing.
package survey

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Finding is something to act on.
type Finding struct {
	Kind     string `json:"kind"`
	Resource string `json:"resource"`
	Message  string `json:"message"`
	Remedy   string `json:"remedy"`
	// Verify is an AWS CLI command that only reads.
	Verify string `json:"verify"`
	// MonthlyCost is nil for a finding that is not about money, and for one that is Unpriced, which says why.
	MonthlyCost *float64 `json:"monthly_cost"`
	Unpriced    string   `json:"unpriced"`
}

// Costing returns the finding with a cost, or with the reason that it has none.
func (f Finding) Costing(dollars float64, err error) Finding {
	if err != nil {
		f.MonthlyCost, f.Unpriced = nil, err.Error()
	} else {
		f.MonthlyCost, f.Unpriced = new(Cents(dollars)), ""
	}
	return f
}

// Cost ranks a finding. One that has no cost ranks last.
func (f Finding) Cost() float64 {
	if f.MonthlyCost == nil {
		return -1
	}
	return *f.MonthlyCost
}

// Cents rounds dollars.
func Cents(dollars float64) float64 { return math.Round(dollars*100) / 100 }

// Gap is something that could not be observed.
type Gap struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Outcome is what every check returns.
type Outcome struct {
	Region     string `json:"region"`
	MeasuredAt string `json:"measured_at"`
	// OK is true only with no finding and no gap.
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
	Gaps     []Gap     `json:"gaps"`
	Caveats  []string  `json:"caveats"`
}

// Add notes findings.
func (o *Outcome) Add(findings ...Finding) { o.Findings = append(o.Findings, findings...) }

// Missed notes a gap if there is an error, and reports whether there is.
func (o *Outcome) Missed(name string, err error) bool {
	if err == nil {
		return false
	}
	gap := Gap{name, awsconfig.Brief(err).Error()}
	if code := awsconfig.Code(err); strings.HasPrefix(code, "AccessDenied") || code == "UnauthorizedOperation" {
		gap.Reason += " Allow the call with the policy in the audit guide."
	}
	if !slices.Contains(o.Gaps, gap) {
		o.Gaps = append(o.Gaps, gap)
	}
	return true
}

// Close puts the dearest findings first, and sets OK.
func (o *Outcome) Close() {
	slices.SortStableFunc(o.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Resource, b.Resource))
	})
	o.OK = len(o.Findings) == 0 && len(o.Gaps) == 0
}

// Command is an AWS CLI command whose arguments stay text in a shell.
func Command(region, operation string, arguments ...string) string {
	return fmt.Sprintf("aws %s %s", operation, shellescape.QuoteCommand(append(arguments, "--region", region)))
}
