package decide

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// The reasons for a Need that change the advice.
const (
	ReasonDeadline     = "deadline"
	ReasonContention   = "contention"
	ReasonSingleTenant = "single_tenant"
)

// Need is capacity that is wanted. The type's spelling tells the cloud.
type Need struct {
	InstanceType string    `json:"instance_type"`
	Count        int       `json:"instance_count"`
	Start        time.Time `json:"start_date"`
	Days         int       `json:"duration_days"`
	Reason       string    `json:"reason"`
}

// Product is one way to meet a need, or why it cannot.
type Product struct {
	Name               string `json:"product"`
	Feasible           bool   `json:"feasible"`
	GuaranteesCapacity bool   `json:"guarantees_capacity"`
	Discount           bool   `json:"discount"`
	// These are when to order. They are nil unless it is feasible.
	First       *time.Time `json:"first_order_date"`
	Recommended *time.Time `json:"recommended_order_date"`
	Last        *time.Time `json:"last_order_date"`
	WhyNot      []string   `json:"why_not"`
	Note        string     `json:"note"`

	inWords string
}

// OptionsResult is every product, those that can meet the need first.
type OptionsResult struct {
	Products    []Product `json:"products"`
	Recommended string    `json:"recommended"`
	Advice      string    `json:"advice"`
}

// Options says which products can meet a need, best first, and when to order each.
func Options(need Need, now time.Time) (OptionsResult, error) {
	err := need.validate(now)
	if err != nil {
		return OptionsResult{}, err
	}
	now = now.UTC().Truncate(time.Hour)
	var feasible, infeasible []Product
	for _, kind := range productKinds {
		product := kind.assess(need, now)
		if product.Feasible {
			feasible = append(feasible, product)
		} else {
			infeasible = append(infeasible, product)
		}
	}
	r := OptionsResult{
		Products:    slices.Concat(feasible, infeasible),
		Recommended: "none",
		Advice:      "No product meets this need as it stands. See why_not.",
	}
	if len(feasible) > 0 {
		best := feasible[0]
		r.Recommended = best.Name
		r.Advice = fmt.Sprintf("Order %s for %d %s on %s. %s", best.inWords, need.Count, need.InstanceType,
			best.Recommended.Format(time.DateOnly), best.Note)
	}
	switch need.Reason {
	case ReasonContention:
		r.Recommended = "scheduler_quota"
		r.Advice = "Your own workloads compete for capacity that you already have. " +
			"Give each a guaranteed quota in the scheduler (Kueue, KAI or Slurm) first; that costs nothing."
	case ReasonSingleTenant:
		r.Advice += " Ask for dedicated tenancy or sole-tenant nodes, which cost more: " +
			`compare capacity_price with tenancy = "dedicated". A dedicated reservation cannot be shared.`
	}
	return r, nil
}

func (n Need) validate(now time.Time) error {
	err := cmp.Or(CheckStart(n.Start, now), CheckCount(n.Count))
	if err != nil || n.cloud() != amazon {
		return err
	}
	// A family that the catalog lacks may be newer than it. A size that a known family lacks is a slip.
	family, _, _ := strings.Cut(strings.ToLower(n.InstanceType), ".")
	for known := range catalog.Shapes() {
		if strings.HasPrefix(known, family+".") {
			return CheckInstanceType(n.InstanceType)
		}
	}
	if !newType.MatchString(n.InstanceType) {
		return CheckInstanceType(n.InstanceType)
	}
	return nil
}

// newType is how AWS spells the types that it adds.
var newType = regexp.MustCompile(`^[a-z]+\d[a-z0-9-]*\.(\d*x?large|metal(-\d+xl)?)$`)

func (k productKind) assess(need Need, now time.Time) Product {
	whyNot := reasons{}
	if need.cloud() != k.cloud {
		whyNot.add(fmt.Sprintf("It is for %s's types, and %s is %s's.", k.cloud, need.InstanceType, need.cloud()))
	}
	if k.onlyDiscounts {
		whyNot.add("It reserves no capacity.")
	}
	if k.obstacles != nil {
		whyNot = append(whyNot, k.obstacles(need)...)
	}
	last := need.Start.Add(-k.lead.least).UTC()
	if k.lead.least > 0 && last.Before(now) {
		whyNot.add(fmt.Sprintf("The last time to order was %s.", last.Format(time.RFC3339)))
	}
	product := Product{
		Name:               k.name,
		Feasible:           len(whyNot) == 0,
		GuaranteesCapacity: !k.onlyDiscounts,
		Discount:           k.onlyDiscounts,
		WhyNot:             whyNot,
		Note:               k.note,
		inWords:            k.inWords,
	}
	if !product.Feasible {
		return product
	}
	product.First = &now
	if k.lead.most > 0 {
		product.First = notBefore(now, need.Start.Add(-k.lead.most))
	}
	advised := k.lead.advised
	if k.billsFromOrder && (Scarce(need.InstanceType) || need.Reason == ReasonDeadline) {
		advised = days(ScarceLeadDays)
		product.Note += " The day to order leaves time to try again."
	}
	product.Recommended = notBefore(now, need.Start.Add(-advised))
	product.Last = notBefore(now, last)
	if k.shape != nil {
		product.Note += k.shape(need)
	}
	return product
}

func notBefore(now, at time.Time) *time.Time {
	if at.After(now) {
		return new(at.UTC())
	}
	return &now
}
