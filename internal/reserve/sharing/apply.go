package sharing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"
	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// RAM's SDK adds no token of its own, and without one its retries would repeat a write.
func token() *string { return new(uuid.NewString()) }

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}

func tagList(tags map[string]string) (list []types.Tag) {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, types.Tag{Key: &key, Value: new(tags[key])})
	}
	return list
}

// Apply takes a share, or with no ARN a new one, to what is wanted, and waits for AWS's verdict on each part. Even with an error it returns the ARN.
func (c *Client) Apply(ctx context.Context, have, want Share) (Share, error) {
	var err error
	if want.ARN = have.ARN; have.ARN == "" {
		want.ARN, err = c.create(ctx, want)
	} else {
		err = c.change(ctx, have, want)
	}
	if code := awsconfig.Code(err); len(want.Principals) > 0 && (code == "OperationNotPermittedException" || code == "InvalidParameterException") {
		return want, reservation.Problemf("", "AWS refused the share", "%v\n\nAn account outside the organization needs allow_external_principals = true. "+
			"Sharing inside it, or with an OU, needs the management account to have enabled sharing with AWS Organizations.", awsconfig.Brief(err))
	}
	if err != nil {
		return want, awsconfig.Brief(err)
	}
	return c.settle(ctx, want, have.failures)
}

func (c *Client) create(ctx context.Context, want Share) (string, error) {
	reply, err := c.ram.CreateResourceShare(ctx, &ram.CreateResourceShareInput{
		ClientToken: token(), Name: &want.Name, AllowExternalPrincipals: &want.AllowExternal, ResourceArns: want.Reservations, Principals: want.Principals, Tags: tagList(want.Tags),
	})
	if err != nil {
		return "", err
	}
	if reply.ResourceShare == nil {
		return "", errors.New("the reply named no share")
	}
	return aws.ToString(reply.ResourceShare.ResourceShareArn), nil
}

// change takes access away before it gives any.
func (c *Client) change(ctx context.Context, have, want Share) (err error) {
	if gone, out := without(have.Reservations, want.Reservations), without(have.Principals, want.Principals); len(gone)+len(out) > 0 {
		_, err = c.ram.DisassociateResourceShare(ctx, &ram.DisassociateResourceShareInput{ClientToken: token(), ResourceShareArn: &have.ARN, ResourceArns: gone, Principals: out})
	}
	if err == nil && (have.Name != want.Name || have.AllowExternal != want.AllowExternal) {
		_, err = c.ram.UpdateResourceShare(ctx, &ram.UpdateResourceShareInput{ClientToken: token(), ResourceShareArn: &have.ARN, Name: &want.Name, AllowExternalPrincipals: &want.AllowExternal})
	}
	if added, in := without(want.Reservations, have.Reservations), without(want.Principals, have.Principals); err == nil && len(added)+len(in) > 0 {
		_, err = c.ram.AssociateResourceShare(ctx, &ram.AssociateResourceShareInput{ClientToken: token(), ResourceShareArn: &have.ARN, ResourceArns: added, Principals: in})
	}
	set, remove := reservation.TagChanges(have.spellings.Stored(have.Tags), have.spellings.Stored(want.Tags))
	if err == nil && len(remove) > 0 {
		_, err = c.ram.UntagResource(ctx, &ram.UntagResourceInput{ResourceShareArn: &have.ARN, TagKeys: remove})
	}
	if err == nil && len(set) > 0 {
		_, err = c.ram.TagResource(ctx, &ram.TagResourceInput{ResourceShareArn: &have.ARN, Tags: tagList(set)})
	}
	return err
}

// settle waits, since an association can fail after its call has succeeded. A failure from an earlier try is believed only once it has lasted.
func (c *Client) settle(ctx context.Context, want Share, earlier map[string]string) (Share, error) {
	wanted := slices.Concat(want.Reservations, want.Principals)
	now, looks := want, 0
	var reasons []string
	err := c.clock.Until(ctx, settleLimit, func() (bool, error) {
		seen, err := c.Get(ctx, want.ARN)
		if errors.Is(err, ErrNotFound) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		now, reasons, looks = seen, nil, looks+1
		for _, entity := range append(without(wanted, slices.Concat(now.Reservations, now.Principals)), want.ARN) {
			if reason, failed := now.failures[entity]; failed {
				reasons = append(reasons, entity+": "+reason)
			}
		}
		present := slices.Concat(now.Reservations, now.Principals)
		return len(reasons) > 0 && (len(earlier) == 0 || looks > 5) || len(without(wanted, present))+len(without(present, wanted))+len(now.unsettled) == 0, nil
	})
	switch {
	case len(reasons) > 0:
		return now, reservation.Problemf("", "The share failed", "AWS accepted the share and then failed part of it. Until that is put right, consumers would launch at On-Demand cost.\n\n%s", strings.Join(reasons, "\n"))
	case errors.Is(err, poll.ErrTimeout):
		// Deleting it, or failing, would only start the wait again.
		now.Delay = reservation.Problemf("", "The share has not settled yet",
			"AWS accepted %s, and is still associating it after %.0f minutes. It is kept, and nothing needs applying again. "+
				"Until it settles, consumers would launch at On-Demand cost. If it fails, a later plan shows that.",
			want.ARN, settleLimit.Minutes())
		return now, nil
	}
	return now, err
}

// Delete removes a share. Instances that consumers run in it keep running.
func (c *Client) Delete(ctx context.Context, arn string) error {
	var last error
	err := c.clock.Until(ctx, settleLimit, func() (bool, error) {
		_, last = c.ram.DeleteResourceShare(ctx, &ram.DeleteResourceShareInput{ClientToken: token(), ResourceShareArn: &arn})
		// AWS refuses while an association is under way.
		return awsconfig.Code(last) != "InvalidStateTransitionException", nil
	})
	if last == nil || unknown(last) {
		return nil
	}
	return errors.Join(awsconfig.Brief(last), err)
}
