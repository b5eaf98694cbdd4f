package reservation

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// unanswered is true of a failure that does not say whether AWS made the change: a lost reply, or a server error.
func unanswered(err error) bool {
	_, worded := errors.AsType[*Problem](err)
	turnedDown := awsconfig.Refused(err) || awsconfig.Throttled(err) || lacksCapacity(err)
	return err != nil && !worded && !turnedDown
}

// withDoubt keeps an unanswered change from passing for one that was not made.
func withDoubt(err error) error {
	if !unanswered(err) {
		return err
	}
	return WithNote(err, "The change may have gone through all the same. Plan again in a few minutes to see how it stands.")
}

// modifyAndSettle is modify for a count, an end or match criteria. A listing settles a call that goes unanswered.
func (c *Client) modifyAndSettle(ctx context.Context, id string, input ec2.ModifyCapacityReservationInput) error {
	err := c.modify(ctx, id, input)
	if !unanswered(err) {
		return err
	}
	_, unseen := c.AwaitByID(ctx, []string{id}, doubtLimit, func(l Listing) bool { return l.Find(id).shows(input) })
	if unseen != nil {
		return err
	}
	return nil
}

func (r Reservation) shows(input ec2.ModifyCapacityReservationInput) bool {
	countShown := input.InstanceCount == nil || r.Total == number(input.InstanceCount)
	endShown := input.EndDateType == "" || SameTime(r.End, aws.ToTime(input.EndDate))
	matchShown := input.InstanceMatchCriteria == "" || r.Match == string(input.InstanceMatchCriteria)
	return r.State.Live() && countShown && endShown && matchShown
}
