package reservation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// update is one change in place, as it is carried out.
type update struct {
	*Client
	Question
	effects Effects
	// outcome holds the family as it was read before the first change, with its tags kept up to date.
	outcome Outcome
	// changedSlices are those that a change to the whole family had reached when it failed.
	changedSlices []string
}

// Update carries out the effects that the plan showed, and no others. It is safe to repeat after an error.
// Its outcome has no ID if there was nothing to ask of AWS.
func (c *Client) Update(ctx context.Context, q Question) (Outcome, error) {
	decision := Decide(q)
	decision.Log(ctx, q)
	if err := (Verdict{Refusals: decision.Refusals}).Err(); err != nil {
		return Outcome{}, err
	}
	u := update{Client: c, Question: q, effects: decision.Effects}
	u.outcome.Record = q.Have.Record
	if len(u.effects) > 0 {
		if err := u.run(ctx); err != nil {
			return Outcome{}, err
		}
	}
	u.record()
	return u.outcome, nil
}

func (u *update) run(ctx context.Context) error {
	defer u.forget()
	if err := u.check(ctx); err != nil {
		return err
	}
	for _, effect := range u.effects {
		if err := u.carryOut(ctx, effect); err != nil {
			return WithNote(withDoubt(withWayBack(err, effect)), u.halfDoneNote(effect))
		}
	}
	f, err := u.await(ctx, u.outcome.ref(), lagLimit, u.shownBy)
	if err != nil {
		u.outcome.warn("Changed, but not seen through",
			"AWS accepted the change to %s, and does not show it yet (%v). The next plan shows how it stands.", u.outcome.ID, err)
		return nil
	}
	if u.effects.Has(Extend) {
		// A listing may not show the new end yet.
		f.End = u.outcome.End
	}
	u.outcome.Family = f
	return nil
}

// argumentOf names the argument behind each change that AWS may refuse for a reason that no plan could see.
var argumentOf = map[Action]string{
	SetEnd: "end_date", Postpone: "start_date", SetMatch: "instance_match_criteria", Extend: "extension_days",
}

// withWayBack adds a next step to a refusal in AWS's own words, which would otherwise meet every later apply.
func withWayBack(err error, effect Effect) error {
	_, worded := errors.AsType[*Problem](err)
	argument := argumentOf[effect.Action]
	if worded || argument == "" || !awsconfig.Refused(err) || awsconfig.Throttled(err) {
		return err
	}
	return fmt.Errorf("%w\n\nAWS refused the new %s. Until it allows that, set it back", err, argument)
}

// halfDoneNote names the slices that a failed change has left different from their source.
func (u *update) halfDoneNote(effect Effect) string {
	if len(u.changedSlices) == 0 {
		return ""
	}
	done := fmt.Sprintf("The new %s is already on these slices: %s.", argumentOf[effect.Action], strings.Join(u.changedSlices, ", "))
	if effect.Action != SetEnd {
		return done + " An edit to the configuration does not undo that. Apply again to bring the rest in line."
	}
	return fmt.Sprintf("%s They now run %s, and an edit alone does not undo that. "+
		"Whether you keep end_date or set it back, apply again, so that they end with their source.",
		done, EndInWords(u.Want.End))
}

// target is how many instances the purchase holds after the update.
func (u *update) target() int {
	if resize, resizes := u.effects.Find(Resize); resizes {
		return resize.To
	}
	return u.Have.Seen.Held
}

func (u *update) record() {
	record := &u.outcome.Record
	asked := askedFor(u.Want.Terms)
	if record.Seen.State.Live() && record.Seen.StartIsFinal() {
		// The plan then has the start from the state, which need not be the configured one.
		asked.Start = record.Asked.Start
	}
	record.Asked = asked
	if !record.Seen.State.Live() {
		return
	}
	record.Expected = u.target()
	if u.outcome.ID != "" && !record.Seen.Undelivered() {
		record.Seen = u.outcome.Standing(record.Expected)
		record.Seen.Held = record.Expected
		// An update does not read the loans, so the refresh's figure stands.
		record.Seen.Borrowed = u.Have.Seen.Borrowed
	}
	record.Seen.Name = u.Want.Name
}

// check stops the update before its first change if AWS has moved since the plan, or would refuse any of it.
func (u *update) check(ctx context.Context) error {
	ref := u.Have.Ref()
	unmoved := func(f Family) bool { return u.movedSincePlan(f) == nil && !f.HalfMoved() }
	var err error
	if u.effects.Has(Resize, SetEnd, SetMatch) {
		u.outcome.Family, err = u.Steady(ctx, ref, unmoved)
	} else {
		u.outcome.Family, err = u.await(ctx, ref, doubtLimit, unmoved)
	}
	if err = ignoreTimeout(err); err != nil {
		return err
	}
	f := u.outcome.Family
	if err := u.movedSincePlan(f); err != nil {
		return err
	}
	standing := f.Standing(u.Have.Seen.Held)
	now := Verdict{Obstacles: obstacles(u.Question, u.effects, standing)}
	if u.effects.Has(SetEnd) {
		now.checkEndInUse(u.Question, standing)
	}
	if err := now.Err(); err != nil {
		return err
	}
	launchedInto := u.Have.Seen.Used == 0 && standing.Used > 0 && !u.Have.Unread
	if u.effects.Has(SetEnd) && standing.endsSoonerAt(u.Want.End) && launchedInto {
		return NoLongerEmpty(f.ID, standing.Used)
	}
	if u.effects.Has(Resize) && u.Have.Modified() != 0 && f.Count() != u.target() {
		return u.checkStillPlain(ctx, f)
	}
	return nil
}

func movedProblem(id, format string, args ...any) *Problem {
	return Problemf("", "The reservation has changed since the plan", "%s %s. Nothing was changed. "+
		"Plan again, with a refresh.", id, fmt.Sprintf(format, args...))
}

// NoLongerEmpty stops an apply whose plan saw no instance in a reservation, and so warned of none.
func NoLongerEmpty(id string, running int) *Problem {
	return movedProblem(id, "was empty, and now has %s running", Plural(running, "instance"))
}

// movedSincePlan accepts what the plan saw, and what an earlier try at this same change left.
func (u *update) movedSincePlan(f Family) error {
	seen, want := u.Have.Seen, u.Want
	held := f.Held(seen.Held)
	// A delivery in the meantime matters only to a change of the count.
	countMatters := seen.Kind != Block && (!seen.Undelivered() || u.effects.Has(Resize) && f.State == Active)
	// The end says for how long added instances are held and billed.
	endMatters := u.effects.Has(SetEnd) || u.target() > seen.Held
	switch {
	case f.State == Missing:
		return Problemf("", "AWS does not list the reservation",
			"%s is not listed. Nothing was changed. Wait a few minutes, and plan again.", f.ID)
	case !f.State.Live():
		return Problemf("", "The reservation has ended", "%s is now %s. Nothing was changed. Plan again.", f.ID, f.State)
	case countMatters && held != seen.Held && (held != u.target() || seen.Undelivered()):
		return movedProblem(f.ID, "held %d instances with its slices, and now holds %d", seen.Held, held)
	case endMatters && !SameTime(f.End, seen.End) && !SameTime(f.End, want.End):
		return movedProblem(f.ID, "ran %s, and now runs %s", EndInWords(seen.End), EndInWords(f.End))
	case u.effects.Has(Postpone) && !SameTime(f.Start, seen.Start) && !SameTime(f.Start, want.Start):
		return movedProblem(f.ID, "started on %s, and now starts on %s", stamp(seen.Start), stamp(f.Start))
	}
	return nil
}

// checkStillPlain looks at the neighbours once more, since the plan's listing may have shown only one end of a split.
func (u *update) checkStillPlain(ctx context.Context, f Family) error {
	around, err := u.listType(ctx, f.InstanceType)
	if err != nil {
		return err
	}
	if u.Have.neighboursChanged(f, around) {
		return movedProblem(f.ID, "looked modified outside, but its slots may have passed to or from another reservation")
	}
	return nil
}

func (u *update) carryOut(ctx context.Context, effect Effect) (err error) {
	f, want := &u.outcome.Family, u.Want
	if slices.Contains([]Action{SetEnd, Postpone, SetMatch, Resize}, effect.Action) {
		if err := u.awaitAdjustment(ctx); err != nil {
			return err
		}
	}
	switch effect.Action {
	case Rename:
		f.Tags, err = u.rename(ctx, f.Reservation, want.Name)
		err = asRenameRefusal(err, f.ID)
	case Retag:
		set, remove := TagChanges(u.Have.Tags, want.Tags)
		f.Tags, err = u.edit(ctx, f.Reservation, set, remove...)
	case SetEnd:
		err = u.setEnd(ctx)
	case Postpone:
		err = u.postpone(ctx, &u.outcome, want.Start, want.MaxAddedCommitmentDays)
	case SetMatch:
		match := types.InstanceMatchCriteria(want.Match)
		err = u.modifyAll(ctx, ec2.ModifyCapacityReservationInput{InstanceMatchCriteria: match})
	case Recount:
		err = u.tagCount(ctx)
	case Resize:
		err = u.resize(ctx)
	case Extend:
		err = u.extend(ctx, effect)
	}
	return err
}

// awaitAdjustment waits for the last modification of a request, since AWS takes one at a time.
func (u *update) awaitAdjustment(ctx context.Context) error {
	if u.Kind != Future {
		return nil
	}
	settled := func(f Family) bool { return f.Adjustment != AdjustmentRequested && f.State != Missing }
	f, err := u.await(ctx, u.outcome.ref(), lagLimit, settled)
	if errors.Is(err, poll.ErrTimeout) {
		return Problemf("", "A modification is under way",
			"AWS takes one at a time for %s. Apply again once it has answered.", f.ID)
	}
	u.outcome.Adjustment = f.Adjustment
	return err
}

// setEnd reaches every slice, since AWS moves slots only between reservations that end together.
func (u *update) setEnd(ctx context.Context) error {
	end := u.Want.End
	err := u.modifyAll(ctx, ec2.ModifyCapacityReservationInput{EndDate: optionalTime(end), EndDateType: endType(end)})
	if err != nil || u.Kind != Future {
		return err
	}
	// Until a listing shows the new end, it may also hide that AWS is still working on it.
	_, err = u.await(ctx, u.outcome.ref(), lagLimit, func(f Family) bool { return SameTime(f.End, end) })
	return ignoreTimeout(err)
}

// tagCount goes before a resize, so that a run that is cut short leaves word of what it set out to do.
func (u *update) tagCount(ctx context.Context) (err error) {
	f := &u.outcome.Family
	tags := map[string]string{TagCount: counts{asked: u.Want.Count, held: u.target()}.String()}
	if f.JustRearranged() {
		// The total that the last reshape conserved no longer holds.
		tags[TagReshaped] = marker(0, f.At)
	}
	f.Tags, err = u.edit(ctx, f.Reservation, tags)
	u.outcome.Record.CountTag = f.Tags[TagCount]
	return err
}

func (u *update) resize(ctx context.Context) error {
	f := u.outcome.Family
	if err := u.tagCount(ctx); err != nil {
		return err
	}
	own, target := f.Total, f.Total+u.target()-f.Count()
	for own != target {
		step := max(-maxCountStep, min(maxCountStep, target-own))
		own += step
		if err := u.modifyAndSettle(ctx, f.ID, ec2.ModifyCapacityReservationInput{InstanceCount: new(int32(own))}); err != nil {
			return errors.Join(shortage(err, f.Shape, step), u.untagRefusedCount(ctx, err))
		}
	}
	return nil
}

// untagRefusedCount takes back the word of a resize that AWS has turned down.
func (u *update) untagRefusedCount(ctx context.Context, failure error) error {
	if !awsconfig.Refused(failure) && !lacksCapacity(failure) {
		return nil
	}
	before := counts{asked: u.Have.Asked.Count, held: u.Have.Expected}
	_, err := u.edit(ctx, u.outcome.Reservation, map[string]string{TagCount: before.String()})
	return err
}

func (u *update) extend(ctx context.Context, effect Effect) error {
	order := u.Want.Purchase.Block
	extended, err := u.Extend(ctx, Extension{
		ID: u.outcome.ID, FromDays: effect.From, ToDays: effect.To,
		MaxFee: *u.Want.MaxExtensionFee, Ignored: order.Ignored, Timeout: order.Wait.Timeout,
	})
	u.outcome.End = extended.End
	u.outcome.ExtensionFees = extended.ExtensionFees
	u.outcome.Warnings = append(u.outcome.Warnings, extended.Warnings...)
	return err
}

// shownBy reports whether a listing has caught up with the update, so that the next plan is empty.
func (u *update) shownBy(f Family) bool {
	want := u.Want
	for key, value := range want.Tags {
		if u.Have.Tags[key] != value && f.Tags[key] != value {
			return false
		}
	}
	for key := range u.Have.Tags {
		_, kept := want.Tags[key]
		_, shown := f.Tags[key]
		if shown && !kept {
			return false
		}
	}
	for _, r := range f.Members() {
		if u.effects.Has(SetMatch) && r.Match != want.Match || u.effects.Has(SetEnd) && !SameTime(r.End, want.End) {
			return false
		}
	}
	if u.effects.Has(Resize, Recount) && f.Tags[TagCount] != u.outcome.Record.CountTag {
		return false
	}
	return f.Name() == want.Name && (!u.effects.Has(Resize) || f.Count() == u.target())
}

// SameTime allows for AWS dropping fractions of a second.
func SameTime(a, b time.Time) bool { return a.Sub(b).Abs() < time.Second }

// modify sends absolute values, so the SDK may safely retry it.
func (c *Client) modify(ctx context.Context, id string, input ec2.ModifyCapacityReservationInput) error {
	input.CapacityReservationId = &id
	_, err := c.ec2.ModifyCapacityReservation(ctx, &input)
	return awsconfig.Brief(err)
}

// modifyAll changes the source last, so that after a failure the next plan still shows the change.
func (u *update) modifyAll(ctx context.Context, input ec2.ModifyCapacityReservationInput) error {
	ids := append(u.outcome.SliceIDs(), u.outcome.ID)
	for i, id := range ids {
		if err := u.modifyAndSettle(ctx, id, input); err != nil {
			u.changedSlices = ids[:i]
			return err
		}
	}
	return nil
}
