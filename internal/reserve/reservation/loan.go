package reservation

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Lending takes a source's loan from one size to another. 0 is no loan.
type Lending struct {
	SourceID string
	// LoanID is the loan in the state. It is empty for a new one.
	LoanID   string
	From, To int
	// ToUnknown is set in a plan where To is not known until apply.
	ToUnknown bool
	// Used is how many instances the borrower ran in it when the plan was made.
	Used         int
	ProtectInUse bool
	// Tags go on a new loan.
	Tags map[string]string
}

// Decide says what taking slots back costs the borrower.
func (l Lending) Decide() Verdict {
	var v Verdict
	if l.LoanID != "" && (l.To > 0 || l.ToUnknown) {
		v.IfReplaced = l.replacementInWords()
	}
	switch {
	case l.ToUnknown && l.Used > 0:
		v.MayBeInUse(l.ProtectInUse, "instance_count", "The count of "+l.LoanID+" is not known until apply",
			"It lends %d, and the borrower has %d running. A lower count may terminate up to %[2]d of them, "+
				"after two minutes' notice.", l.From, l.Used)
	case l.ToUnknown:
		v.Warn("instance_count", "The count of "+l.LoanID+" is not known until apply",
			"It lends %d, and none is in use. The apply may lend more, or take free slots back.", l.From)
	case l.To < l.Used:
		v.InUse(l.ProtectInUse, "This terminates the borrower's instances in "+l.LoanID,
			"%s has %d running, and is left with %d slots. AWS terminates %d of them, after two minutes' notice.",
			l.LoanID, l.Used, l.To, l.Used-l.To)
	case l.To < l.From:
		v.Warn("", "This takes lent slots back",
			"%s gives %d back to %s. They are free now, and the apply stops if the borrower has launched into them by then.",
			l.LoanID, l.From-l.To, l.SourceID)
	}
	return v
}

func (l Lending) replacementInWords() string {
	words := fmt.Sprintf("all %d slots are taken back first", l.From)
	if l.Used > 0 {
		words += fmt.Sprintf(", and AWS terminates the borrower's %s", Plural(l.Used, "instance"))
	}
	return words
}

// Lend makes, resizes or ends a loan, and returns it.
// Taking back slots that are in use terminates the borrower's instances, so it takes no more of those than the plan said.
func (c *Client) Lend(ctx context.Context, l Lending) (Reservation, error) {
	defer c.forget()
	if l.To == 0 {
		c.takingBack.Store(l.SourceID, true)
		defer c.takingBack.Delete(l.SourceID)
	}
	f, err := c.Steady(ctx, Ref{ID: l.SourceID}, func(f Family) bool { return f.State != Missing && f.Lent == l.From })
	if err != nil {
		return Reservation{}, err
	}
	anotherLoan := l.LoanID != "" && f.LoanID != l.LoanID
	alreadyEnded := f.LoanID == "" && f.Lent == 0 || !f.State.Live() || anotherLoan
	if l.To == 0 && alreadyEnded {
		return Reservation{}, nil
	}
	if err := l.check(f.Reservation, c.Account); err != nil {
		return Reservation{}, err
	}
	if err := c.checkBorrower(ctx, f, l); err != nil {
		return Reservation{}, err
	}
	if f.Lent != l.To || l.To == 0 {
		err = c.lend(ctx, f, l)
	}
	// After an error it may still have gone through, if only the reply was lost.
	limit := 3 * lagLimit
	if err != nil {
		limit = doubtLimit
	}
	loan, unseen := c.awaitLoan(ctx, l, limit)
	switch {
	case unseen == nil:
		return loan, nil
	case err == nil:
		err = fmt.Errorf("AWS accepted the change to the loan of %s, and does not show it yet (%w). "+
			"Apply again in a few minutes", l.SourceID, unseen)
	default:
		err = withDoubt(err)
	}
	return Reservation{}, err
}

// AwaitTakeBack gives this process a moment to start taking back a reservation's loan, and then waits for it to finish.
// Terraform may destroy a loan at the same time as it changes a topology, with no order between the two.
func (c *Client) AwaitTakeBack(ctx context.Context, lenderID string) error {
	underWay := func() bool {
		_, found := c.takingBack.Load(lenderID)
		return found
	}
	_, err := c.AwaitByID(ctx, []string{lenderID}, doubtLimit, func(l Listing) bool {
		return underWay() || l.Find(lenderID).Lent == 0
	})
	if err == nil {
		err = c.clock.Until(ctx, 4*lagLimit, func() (bool, error) { return !underWay(), nil })
	}
	return ignoreTimeout(err)
}

func (c *Client) awaitLoan(ctx context.Context, l Lending, limit time.Duration) (loan Reservation, err error) {
	err = c.clock.Until(ctx, limit, func() (bool, error) {
		listing, err := c.ByID(ctx, l.SourceID)
		source := listing.Find(l.SourceID)
		switch {
		case err != nil || source.Lent != l.To:
			return false, err
		case l.To == 0:
			return source.LoanID == "", nil
		}
		listing, err = c.ByID(ctx, source.LoanID)
		loan = listing.Find(source.LoanID)
		return source.LoanSettled && loan.Total == l.To, err
	})
	return loan, err
}

func (c *Client) checkBorrower(ctx context.Context, source Family, l Lending) error {
	if l.To >= source.Lent {
		return nil
	}
	listing, err := c.ByID(ctx, source.LoanID)
	if err != nil {
		return err
	}
	planned := l.Used
	l.Used = listing.Find(source.LoanID).Used()
	verdict := l.Decide()
	verdict.Log(ctx, "the loan of "+l.SourceID, fmt.Sprintf("lend %d, not %d", l.To, source.Lent))
	if err := verdict.Err(); err != nil {
		return err
	}
	if l.Used > max(planned, l.To) {
		return movedProblem(source.LoanID, "had %d of the borrower's instances running, and now has %d", planned, l.Used)
	}
	return nil
}

func (l Lending) check(source Reservation, account string) error {
	refuse := func(format string, args ...any) error {
		return Problemf("source_id", "This cannot be lent", "%s %s Nothing was changed.", source.ID, fmt.Sprintf(format, args...))
	}
	switch {
	case l.LoanID == "" && source.Lent > 0:
		return refuse("already lends %d instances, and AWS allows one loan from a reservation, even under create_before_destroy. "+
			"If it is this resource's, import it with the ID %q.", source.Lent, source.LoanID)
	case l.LoanID != "" && source.LoanID != l.LoanID:
		return refuse("no longer has this loan. Plan again.")
	case l.To <= source.Lent:
		return nil
	case !source.State.Live():
		return refuse("is %s, and has nothing to lend. Remove this capacity_loan, or buy its source again.", source.State)
	case source.State != Active:
		return refuse("is %s, and only an active reservation can lend. Add the loan once it is active.", source.State)
	case source.Owner != account || source.Kind == Block || source.Kind == Loan:
		return refuse("is a block, a loan, or another account's. Lend from a reservation or a slice of your own.")
	case source.FillID() != "":
		return refuse("is part of %s, which grows and cancels its reservations as it needs. "+
			"Lend from a capacity_reservation, or remove this capacity_loan.", source.FillID())
	case source.Name() == "" && source.SourceID() == "":
		return refuse("is not managed by this provider, and whatever manages it may buy the lent slots again. " +
			"Move it to a capacity_reservation first.")
	case !source.End.IsZero():
		return refuse("has an end date, and AWS lends only from a reservation with none. Remove end_date, or this capacity_loan.")
	case l.To-source.Lent > source.Available:
		return refuse("has %d idle instances, and this needs %d more. Lend fewer.", source.Available, l.To-source.Lent)
	}
	return nil
}

func (c *Client) lend(ctx context.Context, f Family, l Lending) error {
	if err := c.markLending(ctx, f); err != nil {
		return err
	}
	if f.LoanID == "" {
		_, err := c.ec2.CreateInterruptibleCapacityReservationAllocation(ctx, &ec2.CreateInterruptibleCapacityReservationAllocationInput{
			CapacityReservationId: &f.ID, InstanceCount: new(int32(l.To)), TagSpecifications: tagsAtCreation(l.Tags),
		})
		return awsconfig.Brief(err)
	}
	input := &ec2.UpdateInterruptibleCapacityReservationAllocationInput{CapacityReservationId: &f.ID, TargetInstanceCount: new(int32(l.To))}
	if l.To == 0 {
		// A loan that someone has set to be retained would otherwise stay active at 0.
		input.ZeroSizePreference = types.ZeroSizePreferenceDefault
	}
	_, err := c.ec2.UpdateInterruptibleCapacityReservationAllocation(ctx, input)
	if err == nil && l.LoanID == "" && l.To > 0 {
		// A retained loan was taken over, so it has not had its tags yet.
		return c.Retag(ctx, f.LoanID, nil, l.Tags)
	}
	return awsconfig.Brief(err)
}

// markLending clears the total of the family's mark. A loan may change that total as AWS shows it,
// which must not be taken for half a move.
func (c *Client) markLending(ctx context.Context, lender Family) error {
	source := lender.Reservation
	if id := lender.Tags[TagSource]; id != "" {
		listing, err := c.ByID(ctx, id)
		if err != nil {
			return err
		}
		source = listing.Find(id)
	}
	if !source.State.Live() {
		return nil
	}
	_, err := c.edit(ctx, source, map[string]string{TagReshaped: marker(0, lender.At)})
	return err
}
