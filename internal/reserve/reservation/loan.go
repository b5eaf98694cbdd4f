package reservation

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Lending takes a source's loan from one size to another. 0 is no loan.
type Lending struct {
	SourceID string
	From, To int
	// Tags go on a new loan.
	Tags map[string]string
}

// Lend makes, resizes or ends a loan, and returns it. Taking back slots that are in use terminates the borrower's instances.
func (c *Client) Lend(ctx context.Context, l Lending) (Reservation, error) {
	defer c.forget()
	f, err := c.Steady(ctx, Ref{ID: l.SourceID}, func(f Family) bool { return f.State != Missing && f.Lent == l.From })
	if err != nil || l.To == 0 && (f.Lent == 0 || !f.State.Live()) {
		return Reservation{}, err
	}
	if err := l.check(f.Reservation, c.Account); err != nil {
		return Reservation{}, err
	}
	if f.Lent != l.To {
		err = c.lend(ctx, f, l)
	}
	// After an error it may still have gone through, if only the reply was lost.
	limit := 3 * lagLimit
	if err != nil {
		limit = doubtLimit
	}
	listing, unseen := c.Await(ctx, limit, func(listing Listing) bool {
		source := listing.Find(l.SourceID)
		return source.Lent == l.To && (l.To == 0 || source.LoanSettled && listing.Find(source.LoanID).Total == l.To)
	})
	if unseen != nil && err == nil {
		err = fmt.Errorf("AWS accepted the change to the loan of %s, and does not show it yet (%w). Apply again in a few minutes", l.SourceID, unseen)
	}
	if unseen != nil {
		return Reservation{}, err
	}
	return listing.Find(listing.Find(l.SourceID).LoanID), nil
}

func (l Lending) check(source Reservation, account string) error {
	refuse := func(format string, args ...any) error {
		return Problemf("source_id", "This cannot be lent", "%s %s Nothing was changed.", source.ID, fmt.Sprintf(format, args...))
	}
	switch {
	case l.From == 0 && source.Lent > 0:
		return refuse("already lends %d instances, and AWS allows one loan from a reservation. If it is this resource's, import it with the ID %q.", source.Lent, source.LoanID)
	case l.To <= source.Lent:
		return nil
	case l.From > 0 && source.Lent == 0:
		return refuse("no longer has this loan. Plan again.")
	case source.State != Active:
		return refuse("is %s, and only an active reservation can lend.", source.State)
	case source.Owner != account || source.Kind == Block || source.Kind == Loan:
		return refuse("is a block, a loan, or another account's. Lend from a reservation or a slice of your own.")
	case source.Name() == "" && source.SourceID() == "":
		return refuse("is not managed by this provider, and whatever manages it may buy the lent slots again. Move it to a capacity_reservation first.")
	case !source.End.IsZero():
		return refuse("has an end date, and AWS lends only from a reservation with none. Remove end_date.")
	case l.To-source.Lent > source.Available:
		return refuse("has %d idle instances, and this needs %d more. Lend fewer.", source.Available, l.To-source.Lent)
	}
	return nil
}

func (c *Client) lend(ctx context.Context, f Family, l Lending) error {
	// A loan may change a family's total as AWS shows it, which must not be taken for a torn listing.
	var err error
	if f.Tags[TagSource] != "" {
		err = c.untag(ctx, f.Tags[TagSource], TagReshaped)
	}
	if err = errors.Join(err, c.untag(ctx, f.ID, TagReshaped)); err != nil {
		return err
	}
	if f.Lent == 0 {
		_, err = c.ec2.CreateInterruptibleCapacityReservationAllocation(ctx, &ec2.CreateInterruptibleCapacityReservationAllocationInput{
			CapacityReservationId: &f.ID, InstanceCount: new(int32(l.To)), TagSpecifications: tagsAtCreation(l.Tags),
		})
	} else {
		_, err = c.ec2.UpdateInterruptibleCapacityReservationAllocation(ctx, &ec2.UpdateInterruptibleCapacityReservationAllocationInput{
			CapacityReservationId: &f.ID, TargetInstanceCount: new(int32(l.To)),
		})
	}
	return awsconfig.Brief(err)
}
