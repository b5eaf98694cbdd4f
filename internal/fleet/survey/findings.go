// Package survey reads what one account holds in one region, once, for the checks of health, quota and waste.
// It changes nothing.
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

// The kinds of finding whose cost is reserved capacity that nobody uses.
const (
	Idle       = "idle"
	Cancelling = "cancelling"
	Unmatched  = "unmatched_reservation"
)

// LaunchFailures is the one kind of finding about a reservation that depends on who is asking.
const LaunchFailures = "launch_failures"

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

// WithCost returns the finding with a cost, or with the reason that it has none.
func (f Finding) WithCost(dollars float64, whyUnpriced error) Finding {
	if whyUnpriced != nil {
		f.MonthlyCost = nil
		f.Unpriced = whyUnpriced.Error()
		return f
	}
	f.MonthlyCost = new(Cents(dollars))
	f.Unpriced = ""
	return f
}

// Cost ranks a finding. One that has no cost ranks last.
func (f Finding) Cost() float64 {
	if f.MonthlyCost == nil {
		return -1
	}
	return *f.MonthlyCost
}

// IsAboutMoney is true if it has a cost, known or not.
func (f Finding) IsAboutMoney() bool { return f.MonthlyCost != nil || f.Unpriced != "" }

// Cents rounds dollars to whole cents.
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

// Add notes a finding.
func (o *Outcome) Add(finding Finding) { o.Findings = append(o.Findings, finding) }

// GapOnError notes a gap of this name, unless err is nil. Calls that fail alike make one gap.
func (o *Outcome) GapOnError(name string, err error) {
	if err == nil {
		return
	}
	gap := Gap{Name: name, Reason: awsconfig.Reason(err)}
	code := awsconfig.Code(err)
	denied := strings.HasPrefix(code, "AccessDenied") || code == "UnauthorizedOperation"
	if denied {
		gap.Reason += " Allow the call with the policy in the audit guide."
	}
	if !slices.Contains(o.Gaps, gap) {
		o.Gaps = append(o.Gaps, gap)
	}
}

// Finish puts the dearest findings first, and sets OK.
func (o *Outcome) Finish() {
	slices.SortStableFunc(o.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Resource, b.Resource))
	})
	o.OK = len(o.Findings) == 0 && len(o.Gaps) == 0
}

// Command is an AWS CLI command whose arguments stay text in a shell.
func Command(region, operation string, arguments ...string) string {
	return fmt.Sprintf("aws %s %s", operation, shellescape.QuoteCommand(append(arguments, "--region", region)))
}
