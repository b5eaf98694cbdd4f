package group

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	batchSize   = 10
	settleLimit = 5 * time.Minute
	// arrivalLimit is how long to wait for a reservation that has just been shared with this account.
	arrivalLimit = 20 * time.Second
)

// Membership sorts the wanted reservations, and the group's members, by what can be done about each.
type Membership struct {
	// Members are in the group and live. Pending are not active, or not visible, yet.
	Members, Pending, Ended []string
	// Add and Remove are the drift.
	Add, Remove []string
	// Used is how many instances run in each member that has any.
	Used reservation.Usage
	// stale members have ended and are not wanted. AWS may let them linger.
	stale []string
}

// Settled is the wanted list as it would have to be for a plan to show no change.
func (m Membership) Settled() []string { return slices.Concat(m.Members, m.Pending, m.Ended) }

func compare(wanted, members []string, listing reservation.Listing) (m Membership) {
	for _, arn := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, members)))) {
		state, isWanted, isMember := listing.Find(arn).State, slices.Contains(wanted, arn), slices.Contains(members, arn)
		switch {
		case isMember && state.Live():
			if m.Members = append(m.Members, arn); !isWanted {
				m.Remove = append(m.Remove, arn)
			}
		case !isWanted:
			m.stale = append(m.stale, arn)
		case state == reservation.Active:
			m.Add = append(m.Add, arn)
		case state.Live() || state == reservation.Missing && !isMember:
			m.Pending = append(m.Pending, arn)
		default:
			m.Ended = append(m.Ended, arn)
		}
	}
	m.Used = listing.Usage(m.Members)
	return m
}

func (c *Client) members(ctx context.Context, name string) (members []string, err error) {
	for pages := resourcegroups.NewListGroupResourcesPaginator(c.groups, &resourcegroups.ListGroupResourcesInput{Group: &name}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, explain(err)
		}
		for _, item := range page.Resources {
			if item.Identifier != nil {
				members = append(members, aws.ToString(item.Identifier.ResourceArn))
			}
		}
	}
	return members, nil
}

// Compare reads a group's members for a plan.
func (c *Client) Compare(ctx context.Context, name string, wanted []string) (Membership, error) {
	members, err := c.members(ctx, name)
	if err != nil {
		return Membership{}, err
	}
	listing, err := c.reservations.Recent(ctx)
	return compare(wanted, members, listing), err
}

// Sync adds the wanted reservations that are active, and removes the rest. Only a listing is believed, since AWS answers 200 to a failure.
func (c *Client) Sync(ctx context.Context, name string, known, wanted []string) (Membership, error) {
	members, err := c.members(ctx, name)
	if err != nil {
		return Membership{}, err
	}
	listing, err := c.reservations.AwaitByID(ctx, slices.Concat(wanted, members), arrivalLimit, func(l reservation.Listing) bool {
		return !slices.ContainsFunc(wanted, func(arn string) bool { return l.Find(arn).State == reservation.Missing && !slices.Contains(known, arn) })
	})
	if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return Membership{}, err
	}
	m := compare(wanted, members, listing)
	for _, arn := range m.Remove {
		if !slices.Contains(known, arn) {
			return m, reservation.Problemf("", "The group has changed since the plan",
				"%s has joined it, and the plan did not show it leaving. No member was changed. Plan again.", arn)
		}
	}
	refusals, err := c.send(ctx, name, m)
	if err != nil {
		return m, err
	}
	// A refusal may only mean that a retry found its work done, so those are looked for too, but not for long.
	limit := settleLimit
	if len(refusals) > 0 {
		limit = arrivalLimit
	}
	err = c.clock.Until(ctx, limit, func() (bool, error) {
		members, err := c.members(ctx, name)
		if err == nil {
			m = compare(wanted, members, listing)
		}
		return len(m.Add)+len(m.Remove) == 0, err
	})
	if !errors.Is(err, poll.ErrTimeout) {
		return m, err
	}
	var lines []string
	for _, arn := range slices.Concat(m.Add, m.Remove) {
		reason, refused := refusals[arn]
		if !refused {
			reason = "AWS accepted the change, and does not show it yet"
		}
		lines = append(lines, arn+": "+reason)
	}
	return m, reservation.Problemf("reservation_arns", "The group is not as asked",
		"%s\n\nThe other members are in place. If AWS will not take one, remove it from reservation_arns. Otherwise apply again.",
		strings.Join(lines, "\n"))
}

func (c *Client) send(ctx context.Context, name string, m Membership) (map[string]string, error) {
	refusals := map[string]string{}
	note := func(failed []types.FailedResource) {
		for _, f := range failed {
			refusals[aws.ToString(f.ResourceArn)] = fmt.Sprintf("%s (%s)", aws.ToString(f.ErrorMessage), aws.ToString(f.ErrorCode))
		}
	}
	// New members go in first, so that instances of those that leave have somewhere to match.
	for batch := range slices.Chunk(m.Add, batchSize) {
		reply, err := c.groups.GroupResources(ctx, &resourcegroups.GroupResourcesInput{Group: &name, ResourceArns: batch})
		if err != nil {
			return nil, explain(err)
		}
		note(reply.Failed)
	}
	for batch := range slices.Chunk(slices.Concat(m.Remove, m.stale), batchSize) {
		reply, err := c.groups.UngroupResources(ctx, &resourcegroups.UngroupResourcesInput{Group: &name, ResourceArns: batch})
		if err != nil {
			return nil, explain(err)
		}
		note(reply.Failed)
	}
	return refusals, nil
}
