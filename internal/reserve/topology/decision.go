package topology

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Question is all that a decision about a topology goes by.
type Question struct {
	// Want is the configuration. It is nil for a destroy.
	Want *Layout
	// CountsUnknown is set where a slice, or its count, is not known until apply.
	CountsUnknown bool
	// Have is the prior state. It is nil for a create.
	Have *Layout
	// Record is what AWS showed. It is nil where nothing has been read.
	Record *Record
	// SourceResizes is set where this plan changes the source's count, and with it the remainder.
	SourceResizes bool
	// SourceTags is set where this plan changes the source's tags.
	SourceTags *TagChange
	// Replacing is set where Have is to go, and Want is to be made anew.
	Replacing    bool
	ProtectInUse bool
}

// Decision is what is to happen to a topology. A plan shows it, and an apply reaches these counts and no others.
type Decision struct {
	reservation.Verdict
	// Counts is how many instances each slice is left with. It is nil while that is not known.
	Counts map[string]int
	// Tags has all the tags of each slice, but for those whose tags are not known until apply.
	Tags map[string]map[string]string
	// Needed is set where there is work to do, even if the state and the configuration agree.
	Needed bool
	// MovesSlots is set where the apply may split or move.
	MovesSlots bool
	steps      []string
}

// Decide is the one place that settles what is split and moved. It makes no call.
func Decide(q Question) Decision {
	var d Decision
	d.IfCleared = "moves free slots until the slices are as configured"
	if q.Want == nil {
		d.IfCleared = "merges the slices back into their source"
	}
	if q.Want != nil {
		d.checkTagCount(*q.Want)
	}
	switch {
	case q.Want == nil:
		d.merge(q)
	case q.Have == nil:
		d.create(q)
	case q.Replacing && q.Want.SourceID == q.Have.SourceID:
		d.Refuse("", "A topology cannot be replaced on its own source",
			"That would merge the slices of %s away, and make them again under new IDs. Every slice can change in place.\n\n"+
				"Plan without -replace, or run terraform untaint on it. If its address has changed, add a moved block. "+
				"If this is a second topology, put all the slices in one.", q.Have.SourceID)
	case q.Replacing:
		d.merge(q)
		d.create(Question{Want: q.Want, CountsUnknown: q.CountsUnknown})
	default:
		d.change(q)
	}
	return d
}

// Log writes the decision to Terraform's log.
func (d Decision) Log(ctx context.Context, sourceID string) {
	d.Verdict.Log(ctx, "the topology of "+sourceID, fmt.Sprintf("counts %v, steps %q", d.Counts, d.steps))
}

func (d *Decision) create(q Question) {
	d.MovesSlots = q.CountsUnknown || len(q.Want.Slices) > 0
	if q.CountsUnknown {
		return
	}
	d.Counts = q.Want.counts()
	switch {
	case q.Record == nil || len(d.Counts) == 0:
	case q.Record.SourceState != reservation.Active:
		d.Obstruct("source_id", "This layout cannot be reached",
			"%s is %s, and AWS splits only an active reservation. Remove this topology until its source is active.",
			q.Want.SourceID, q.Record.SourceState)
	case !q.Record.CommittedUntil.IsZero():
		refusal := stillCommitted(q.Want.SourceID, q.Record.CommittedUntil)
		d.Obstacles = append(d.Obstacles, refusal.problem(q.Want.SourceID))
	default:
		d.planSteps(q, *q.Record)
	}
}

func (d *Decision) merge(q Question) {
	d.Counts = map[string]int{}
	switch {
	case q.Record == nil || len(q.Record.Slices) == 0:
	case !q.Record.SourceState.Live():
		d.Obstacles = append(d.Obstacles, nowhereToGo(*q.Record))
	default:
		record := *q.Record
		// A destroy comes before any change to the source.
		record.SourceChange = SourceChange{}
		d.planSteps(q, record)
		d.warnOfBills(Question{Have: q.Have, Record: q.Record, Want: &Layout{}})
	}
}

func nowhereToGo(record Record) *reservation.Problem {
	ids := record.sliceIDs()
	return reservation.Problemf("", "The slices of "+record.Source.ID+" have nowhere to go back to",
		"Their source has ended, and %s are still billed. A topology never cancels capacity, so no slot was moved.\n\n%s",
		strings.Join(ids, ", "), reservation.WaysToEndSlices(record.Region, ids, true))
}

func (d *Decision) change(q Question) {
	if q.Record == nil {
		d.create(q)
		return
	}
	record := *q.Record
	d.Needed = q.SourceResizes
	d.planRepair(record)
	d.planTags(q)
	d.announceEnds(q)
	d.warnOfWithdrawals(q)
	d.warnOfBills(q)
	switch {
	case q.CountsUnknown:
		d.MovesSlots = true
		d.warnOfUnknownSlices(q)
	case !record.SourceState.Live():
		d.keepAfterEnding(q)
	default:
		d.Counts = targets(q)
		d.planSteps(q, record)
		d.warnOfGaps(q)
	}
}

// targets are the configured counts. Where slots are gone and the source cannot make up for them,
// each slice moves toward its count by no more than the configuration moved, so that other edits still work.
func targets(q Question) map[string]int {
	counts := q.Want.counts()
	if reachable(q.Record.parts(counts)) {
		return counts
	}
	for name, after := range counts {
		held, before := q.Record.Slices[name].Total, q.Have.Slices[name].Count
		counts[name] = reservation.Toward(held, after, held+after-before)
	}
	return counts
}

func (d *Decision) planRepair(record Record) {
	if !record.SourceState.Live() {
		// The source names its live slices, but it cannot find those that have lost their tags.
		if len(record.Untagged) > 0 {
			d.Warnings = append(d.Warnings, nowhereToGo(record))
		}
		return
	}
	d.Needed = d.Needed || record.Unfinished || len(record.Untagged) > 0
	if len(record.Untagged) > 0 {
		d.Warn("", "Slices of "+record.Source.ID+" have lost their tags",
			"This puts capacity:source and capacity:slice back on %q, so that their source counts them.", record.Untagged)
	}
}

// keepAfterEnding lets tags and shares change once the source has ended, but no count.
func (d *Decision) keepAfterEnding(q Question) {
	d.Counts = map[string]int{}
	for name, slice := range q.Record.Slices {
		d.Counts[name] = slice.Total
		if q.Want.Slices[name].Count < q.Have.Slices[name].Count {
			d.Refusals = append(d.Refusals, nowhereToGo(*q.Record))
			return
		}
	}
	for _, name := range slices.Sorted(maps.Keys(q.Want.Slices)) {
		if q.Want.Slices[name].Count > max(q.Have.Slices[name].Count, q.Record.Asked[name]) {
			d.Refuse("slices", "This edit cannot take effect",
				"%s is %s, so the slice %q would get nothing. Set slices back, or remove this topology. "+
					"To divide new capacity, buy the source again with -replace.", q.Have.SourceID, q.Record.SourceState, name)
		}
	}
}

func (d *Decision) planSteps(q Question, record Record) {
	parts := record.parts(d.Counts)
	for _, part := range parts[1:] {
		slice := record.Slices[part.Name]
		if slice.Used > part.Want && q.ProtectInUse {
			d.InUse(true, slice.ID+" is in use", "The slice %q would be left with %d slots, and has %s running.",
				part.Name, part.Want, reservation.Plural(slice.Used, "instance"))
			return
		}
	}
	steps, err := record.plan(parts)
	d.MovesSlots = err != nil || len(steps) > 0
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		mayYetFit := refusal.Slice == "" && record.SourceChange.Unknown && record.Source.Lent == 0
		if !mayYetFit {
			d.Obstacles = append(d.Obstacles, refusal.problem(record.Source.ID))
		}
		return
	}
	for _, part := range parts[1:] {
		if record.Slices[part.Name].EndsApart && part.Want != part.Total {
			d.steps = append(d.steps, fmt.Sprintf("gives %q its source's end date", part.Name))
		}
	}
	for _, step := range steps {
		d.steps = append(d.steps, step.inWords(parts))
	}
	if len(steps) > 0 {
		d.Warn("", "This moves slots within "+record.Source.ID,
			"It %s. Only free slots move, and nothing is bought or given back.", strings.Join(d.steps, "; "))
	}
}

func (s Step) inWords(parts []Part) string {
	name := func(i int) string {
		if i == 0 {
			return "the source"
		}
		return fmt.Sprintf("%q", parts[i].Name)
	}
	switch {
	case s.Split:
		return fmt.Sprintf("splits %d off %s to make %s", s.Count, name(s.From), name(s.To))
	case s.From > 0 && parts[s.From].Want == 0:
		return fmt.Sprintf("moves %d from %s, which ends, to %s", s.Count, name(s.From), name(s.To))
	}
	return fmt.Sprintf("moves %d from %s to %s", s.Count, name(s.From), name(s.To))
}

func (r *Refusal) problem(sourceID string) *reservation.Problem {
	return reservation.Problemf("", "This layout cannot be reached", "%v No slot was moved within %s.", r, sourceID)
}

// withdrawnFrom lists the principals that a slice is no longer to be shared with.
func (q Question) withdrawnFrom(name string) []string {
	return slices.DeleteFunc(slices.Clone(q.Have.Slices[name].ShareWith), func(principal string) bool {
		return slices.Contains(q.Want.Slices[name].ShareWith, principal)
	})
}

// warnOfWithdrawals finds busy slices that an account loses the use of. AWS's listing does not say whose instances run.
func (d *Decision) warnOfWithdrawals(q Question) {
	for _, name := range slices.Sorted(maps.Keys(q.Want.Slices)) {
		slice, want := q.Record.Slices[name], q.Want.Slices[name]
		withdrawn := q.withdrawnFrom(name)
		switch {
		case len(withdrawn) == 0 || slice.Used == 0:
		case want.SharesUnknown:
			d.MayBeInUse(q.ProtectInUse, "slices", slice.ID+" is in use, and its share_with is not known until apply",
				"This may stop sharing the slice %q with %s, and it has %s running.",
				name, strings.Join(withdrawn, ", "), reservation.Plural(slice.Used, "instance"))
		default:
			d.InUse(q.ProtectInUse, slice.ID+" is in use",
				"This stops sharing the slice %q with %s, and it has %s running. Any that are theirs run on, but they can launch no more.",
				name, strings.Join(withdrawn, ", "), reservation.Plural(slice.Used, "instance"))
		}
	}
}

func (d *Decision) warnOfUnknownSlices(q Question) {
	running := 0
	for _, slice := range q.Record.Slices {
		running += slice.Used
	}
	d.Warn("slices", "The slices of "+q.Have.SourceID+" are not known until apply",
		"This may resize, remove or stop sharing slices, which have %s running. "+
			"Only free slots move, and nothing is bought or given back.", reservation.Plural(running, "instance"))
}

func (d *Decision) warnOfGaps(q Question) {
	for _, name := range slices.Sorted(maps.Keys(q.Want.Slices)) {
		asked, held := q.Want.Slices[name].Count, d.Counts[name]
		if held >= asked {
			continue
		}
		d.Warn("slices", fmt.Sprintf("The slice %q of %s holds %d of the %d instances asked for", name, q.Have.SourceID, held, asked),
			"Its slots have ended or gone elsewhere, and the source has too few free ones to make up for them. "+
				"Nothing is bought for it.\n\nLower or remove the slice, or raise the source's instance_count.")
	}
}
