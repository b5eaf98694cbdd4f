package reservation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// Purchase is what a create asks AWS for: a request or a block.
type Purchase struct {
	Region  string      `json:"region"`
	Request *Request    `json:"request,omitempty"`
	Block   *BlockOrder `json:"block,omitempty"`
	// ExtensionDays is as configured. A new block can have none.
	ExtensionDays int `json:"-"`
	// Complete is set if every argument is known.
	Complete bool `json:"complete,omitempty"`
	// UnknownStart is set for a request whose start is not known until apply.
	UnknownStart bool `json:"unknown_start,omitempty"`
}

// Name is empty while it is not known.
func (p Purchase) Name() string {
	if p.Block != nil {
		return p.Block.Name
	}
	return p.Request.Name
}

// checkArguments finds what AWS would refuse on any day.
func (p Purchase) checkArguments(kind Kind) []error {
	if p.Block != nil {
		return append(p.Block.CheckShape(), checkTagCount(p.Block.Tags, TagName, TagAttempt, TagDays, TagFee)...)
	}
	ownTags := []string{TagName, TagAttempt}
	if p.Request.CommitmentDays > 0 {
		ownTags = append(ownTags, TagDays)
	}
	if kind == Fill {
		ownTags = append(ownTags, TagFill)
	}
	breaches := append(p.Request.CheckPlace(p.Region), p.Request.CheckShape()...)
	return append(breaches, checkTagCount(p.Request.Tags, ownTags...)...)
}

func checkTagCount(tags map[string]string, own ...string) []error {
	room := MaxTags - len(own)
	if len(tags) <= room {
		return nil
	}
	return []error{Problemf("tags", "Too many tags",
		"AWS allows %d tags, and the provider needs %d of them. With default_tags this has %d. Remove %d.",
		MaxTags, len(own), len(tags), len(tags)-room)}
}

func (p Purchase) checkDates(now time.Time) error {
	if p.Block != nil {
		return p.Block.CheckDates(now)
	}
	return p.Request.CheckDates(now)
}

func asProblem(err error) *Problem {
	problem, _ := errors.AsType[*Problem](err)
	return problem
}

// buy decides on a first purchase.
// What AWS would refuse today is only an obstacle, since terraform destroy plans a create for what is already gone.
func (d *Decision) buy(q Question) {
	want := *q.Want
	d.Effects = append(d.Effects, Effect{Action: Buy, To: want.Count})
	for _, err := range want.Purchase.checkArguments(q.Kind) {
		d.Refusals = append(d.Refusals, asProblem(err))
	}
	if err := want.Purchase.checkDates(q.Now); err != nil {
		d.Obstacles = append(d.Obstacles, asProblem(err))
	}
	if want.Purchase.ExtensionDays > 0 {
		d.Obstruct("extension_days", "A new block has no extension",
			"Nothing was bought. Remove extension_days, and put the days in duration_days or extend the block after.")
	}
	switch q.Kind {
	case Block:
		d.announceBlock(want)
	case Future:
		d.announceRequest(want, q.Now)
	case Fill:
		// A fill says itself what it asks for, and where.
	default:
		request := want.Purchase.Request
		d.Warn("", "This buys "+instances(request.Count, request.InstanceType),
			"It is reserved in %s, and billed at the On-Demand rate, used or not, %s.%s",
			cmp.Or(request.Zone, request.ZoneID, want.Purchase.Region), want.endInWords(), want.unknownCountNote())
	}
	d.nameWarnings(want.Purchase.Name())
}

// nameWarnings says which purchase each warning is about, since a new one has no ID.
// Terraform shows only one of the warnings that share a summary, as those under count and for_each would.
func (d *Decision) nameWarnings(name string) {
	if name == "" {
		return
	}
	for _, problem := range slices.Concat(d.Warnings, d.Obstacles) {
		problem.Summary += fmt.Sprintf(" (%q)", name)
	}
}

func (w Wanted) endInWords() string {
	if w.unknown("end_date") {
		return "until its end_date"
	}
	return EndInWords(w.End)
}

func (w Wanted) unknownCountNote() string {
	if w.unknown("instance_count") {
		return " How many is not known until apply."
	}
	return ""
}

func (d *Decision) announceRequest(want Wanted, now time.Time) {
	request := want.Purchase.Request
	commitment := "commitment_days"
	if request.CommitmentDays > 0 {
		commitment = days(request.CommitmentDays)
	}
	d.Warn("", "This requests "+instances(request.Count, request.InstanceType),
		"From delivery it is billed at the On-Demand rate, used or not, %s, with a commitment of %s.%s",
		want.endInWords(), commitment, want.unknownCountNote())
	advice := request.Advice(now)
	if advice != nil && len(d.Obstacles) == 0 {
		d.Warnings = append(d.Warnings, advice)
	}
}

func (d *Decision) announceBlock(want Wanted) {
	order := want.Purchase.Block
	what := order.describe()
	if order.Days == 0 {
		what = instances(order.Count, order.InstanceType)
	}
	d.Warn("", "This buys a block of "+what,
		"The cheapest offer is paid for upfront, at no more than max_upfront_fee. It cannot be cancelled or refunded.")
	startIsLimited := !order.LatestStart.IsZero() || !order.LatestEnd.IsZero()
	if !startIsLimited && !want.unknown("latest_start") && !want.unknown("latest_end") {
		d.Warn("latest_start", "The block's start is open",
			"The cheapest offer may start as much as %d days from now. Set latest_start to the last start that is of use.",
			catalog.Block.MaxLeadDays)
	}
}

// replace decides on letting one purchase go for another. Whatever is known to stop the new one stops the plan.
func (d *Decision) replace(q Question) {
	d.buy(q)
	old := q.Have.Seen
	for _, obstacle := range d.Obstacles {
		d.Refuse(obstacle.Argument, obstacle.Summary, "%s\n\n%s is left as it is.", obstacle.Detail, old.ID)
	}
	d.Obstacles = nil
	if old.State.Live() {
		d.checkNewName(q)
		d.checkDatesAreKnown(q)
		d.checkCharge(q)
		d.warnOfDependants(old)
	}
	d.letGo(q)
}

func (d *Decision) checkNewName(q Question) {
	old, purchase := q.Have.Seen, q.Want.Purchase
	sameName := q.keepsName()
	switch {
	case q.NameHolder != "" && q.NameHolder != old.ID:
		d.Refuse("name", "A live reservation has this name",
			"%s is named %q, so the replacement would be refused. %s is left as it is.\n\n"+
				"Choose another name, or free this one in an apply of its own first.", q.NameHolder, purchase.Name(), old.ID)
	case sameName && old.Kind == Block:
		d.Refuse("name", "The new block needs a new name",
			"%s cannot be cancelled, and keeps its name until it ends. Choose another name. "+
				"If it was tainted by mistake, run terraform untaint.", old.ID)
	case sameName:
		d.Warn("name", fmt.Sprintf("The replacement takes the name of %s", old.ID),
			"The name is free only once that is cancelled, and AWS may then have no capacity to sell. "+
				"To buy first, set create_before_destroy and choose another name: with the same name, that apply is refused.")
	}
}
