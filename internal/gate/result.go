package gate

import (
	"cmp"
	"encoding/json"
	"slices"
)

// The verdicts and severities.
const (
	Allow = "allow"
	Deny  = "deny"
	Warn  = "warn"
)

const unreadablePlan = "unreadable_plan"

// Result is the JSON of capacity check.
type Result struct {
	Verdict  string    `json:"verdict"`
	Findings []Finding `json:"findings"`
	Pools    []Pool    `json:"pools"`
	// Waivers are those that this plan relies on.
	Waivers []Waiver `json:"waivers"`
	// Cost is the total of all that is billed, with each holding once however many floors cover it.
	Cost Costs `json:"cost,omitzero"`
	// Slices are the topologies whose slices change size.
	Slices []SliceMove `json:"slices,omitempty"`
	// Plans are the names of the plans, when several are judged.
	Plans []string `json:"plans,omitempty"`
	// Unsized are the addresses of the commitments that no pool counts.
	Unsized []string `json:"unsized,omitempty"`
	// SettingsOnly says that there was no plan, so Verdict is only whether the settings are valid.
	SettingsOnly bool `json:"settings_only,omitempty"`
}

// Finding is one rule that fired.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	// Plan names the plan that Address is in, when several are judged.
	Plan    string `json:"plan,omitempty"`
	Address string `json:"address"`
	Message string `json:"message"`
	// Remedy is Fix, Exclusions and Waivers in one text.
	Remedy string `json:"remedy"`
	// Fix is the edit that passes.
	Fix string `json:"fix"`
	// Edits are Fix as data, where it sets a value or removes something.
	Edits []Edit `json:"edits,omitempty"`
	// Pool is the Key of the pool that it is about, if any.
	Pool string `json:"pool,omitempty"`
	// RestatesPool says that Message starts with its pool's figures, and Note is then the rest of it.
	RestatesPool bool   `json:"restates_pool,omitempty"`
	Note         string `json:"note,omitempty"`
	// Waivers are lines for the settings that would let it pass.
	Waivers []string `json:"waivers,omitempty"`
	// Exclusions are lines for the settings that approve the periods that a floor leaves out.
	Exclusions []string `json:"exclusions,omitempty"`
}

// Edit sets an attribute of a resource to Value, or removes the attribute or the whole resource.
type Edit struct {
	Plan      string          `json:"plan,omitempty"`
	Address   string          `json:"address"`
	Attribute string          `json:"attribute,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Remove    bool            `json:"remove,omitempty"`
}

// Pool is the capacity under one floor, or of one type and region that has none.
type Pool struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// A Sensitive pool gives nothing but its Key and Label.
	Sensitive     bool     `json:"sensitive,omitempty"`
	InstanceTypes []string `json:"instance_types"`
	Region        string   `json:"region"`
	Zones         []string `json:"zones"`
	Unit          string   `json:"unit"`
	Floor         *float64 `json:"floor"`
	// Origin is "author" for a floor in the plan, and "reviewers" for one in the settings.
	Origin string `json:"origin"`
	// Before and After are in Unit, at the instant At when the pool is furthest over, or else fullest.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	At     string  `json:"at"`
	// From is the date of At, if that is after the plan's timestamp.
	From              string  `json:"from,omitempty"`
	Change            string  `json:"change"`
	Changed           bool    `json:"changed"`
	WaivedInstances   float64 `json:"waived_instances"`
	ReleasedInstances float64 `json:"released_instances"`
	// BoundInstances cannot be cancelled for free before the date BoundUntil, which is empty if it is not known yet.
	BoundInstances float64 `json:"bound_instances"`
	BoundUntil     string  `json:"bound_until,omitempty"`
	// Shown has the pool's amounts in the one unit that reports use for it, as do Moments and Holders.
	Shown   Shown    `json:"shown,omitzero"`
	Moments []Moment `json:"moments,omitempty"`
	Holders []Holder `json:"holders,omitempty"`
	// Counted names the sources of its total other than the plans, and NotCounted what they leave out.
	Counted    []string `json:"counted,omitempty"`
	NotCounted []string `json:"not_counted,omitempty"`
	Cost       Costs    `json:"cost,omitzero"`
	// MonthlyCost is Cost.Monthly if that is whole, and otherwise nil.
	MonthlyCost       *Cost    `json:"monthly_cost"`
	Term              string   `json:"term"`
	CountsOtherStates bool     `json:"counts_other_states"`
	Evidence          string   `json:"evidence"`
	Caveats           []string `json:"caveats"`
}

// Cost is US dollars for a month of 730 hours.
type Cost struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Basis says where the rates come from.
	Basis string `json:"basis"`
}

// Waiver is an entry in the settings.
type Waiver struct {
	Rule      string   `json:"rule"`
	Address   string   `json:"address"`
	UpTo      *float64 `json:"up_to,omitempty"`
	Expires   string   `json:"expires"`
	HeldUntil string   `json:"held_until,omitempty"`
	Reason    string   `json:"reason"`
}

// Unreadable is the result for input that could not be checked.
func Unreadable(message, remedy string) Result {
	finding := Finding{Rule: unreadablePlan, Severity: Deny, Message: message, Remedy: remedy, Fix: remedy}
	return Result{Verdict: Deny, Findings: []Finding{finding}, Pools: []Pool{}, Waivers: []Waiver{}}
}

// Readable is false when the plan or the settings could not be read.
func (r Result) Readable() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == unreadablePlan })
}

// Count returns how many findings have a severity.
func (r Result) Count(severity string) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// sortFindings puts denials first.
func (r Result) sortFindings() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Plan, b.Plan),
			cmp.Compare(a.Address, b.Address),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Pool, b.Pool),
			cmp.Compare(a.Remedy, b.Remedy),
		)
	})
}
