package gate

import (
	"context"
	"errors"
	"strings"
)

// limitsQuery asks the rules how they read the settings, so that advice is sized by the same reading.
const limitsQuery = `{
	"floors": [floor | floor := data.capacity_gate.model.floors.given[_]],
	"held_elsewhere": data.capacity_gate.holdings.before,
	"max_term_months": data.capacity_gate.settings.max_term_months,
	"max_non_cancellable": array.concat([limit | limit := data.capacity_gate.cost_limits.non_cancellable], [null])[0],
	"max_monthly_cost": array.concat([limit | limit := data.capacity_gate.cost_limits.monthly], [null])[0],
	"single_tenant": data.capacity_gate.model.requirements.with_flag("single_tenant"),
	"max_age_days": data.capacity_gate.settings.max_age_days,
	"never": data.capacity_gate.calendar.never,
}`

// Prepared is the rules, the settings and the inventories, read once to check several plans one at a time.
type Prepared struct{ policies evaluator }

// Limits are what the settings allow, before any plan.
type Limits struct {
	Floors        []ReviewersFloor `json:"floors"`
	HeldElsewhere []HeldElsewhere  `json:"held_elsewhere"`
	MaxTermMonths float64          `json:"max_term_months"`
	MaxAgeDays    float64          `json:"max_age_days"`
	// MaxNonCancellable and MaxMonthlyCost are dollars. Each is nil if it is not set.
	MaxNonCancellable *float64 `json:"max_non_cancellable"`
	MaxMonthlyCost    *float64 `json:"max_monthly_cost"`
	// SingleTenant are the pools that must have dedicated tenancy.
	SingleTenant []RequiredPool `json:"single_tenant"`
	// Never is the End of a holding that has none.
	Never float64 `json:"never"`
}

// RequiredPool is the pool of a requirement in the settings.
type RequiredPool struct {
	InstanceTypes []string `json:"instance_types"`
	Region        string   `json:"region"`
}

// ReviewersFloor is a floor in the settings.
type ReviewersFloor struct {
	Region string   `json:"region"`
	Zones  []string `json:"zones"`
	// Units is the size of each instance type that it covers, in the unit of Floor.
	Units map[string]float64 `json:"units"`
	Floor float64            `json:"floor"`
}

// HeldElsewhere is a holding that the settings declare. Its times are Unix seconds.
type HeldElsewhere struct {
	ID           string  `json:"id"`
	InstanceType string  `json:"instance_type"`
	Region       string  `json:"region"`
	Zone         string  `json:"zone"`
	Count        float64 `json:"count"`
	Start        float64 `json:"start"`
	End          float64 `json:"end"`
}

// Prepare fails if a file has a mistake.
func Prepare(ctx context.Context, settings, inventories []Input) (Prepared, error) {
	compiler, err := compile(nil)
	if err != nil {
		return Prepared{}, err
	}
	loaded, err := loadSettings(ctx, compiler, Request{Settings: settings, namesSettings: true})
	if err != nil {
		return Prepared{}, inWords(unreadableBecause(err))
	}
	held, err := readInventories(inventories)
	if err != nil {
		return Prepared{}, inWords(unreadableBecause(err))
	}
	return Prepared{policies: evaluator{compiler: compiler, settings: loaded, inventories: held}}, nil
}

// Check gives the verdict on one plan.
func (p Prepared) Check(ctx context.Context, plan Input) (Result, error) {
	result, err := askAbout[Result](ctx, p, plan, reportRule)
	if err == nil && !result.Readable() {
		return result, inWords(result)
	}
	result.sortFindings()
	return result, err
}

// Limits takes a plan that has no resources, for its time.
func (p Prepared) Limits(ctx context.Context, empty Input) (Limits, error) {
	settingsAlone := Prepared{policies: evaluator{compiler: p.policies.compiler, settings: p.policies.settings}}
	return askAbout[Limits](ctx, settingsAlone, empty, limitsQuery)
}

func askAbout[T any](ctx context.Context, p Prepared, plan Input, query string) (T, error) {
	contents, err := planReader{}.read(ctx, plan)
	if err != nil {
		var none T
		return none, err
	}
	return ask[T](ctx, p.policies, query, contents.Value)
}

func inWords(unreadable Result) error {
	var lines []string
	for _, finding := range unreadable.Findings {
		lines = append(lines, finding.Message+" "+finding.Remedy)
	}
	return errors.New(strings.Join(lines, "\n"))
}
