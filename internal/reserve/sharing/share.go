// Package sharing gives other accounts the use of reservations, through AWS RAM.
package sharing

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const settleLimit = 5 * time.Minute

// ErrNotFound means that a share does not exist, or does not reach this account.
var ErrNotFound = errors.New("there is no such resource share")

// Client works in one account and region.
type Client struct {
	ram   *ram.Client
	clock poll.Clock
}

// New makes no call.
func New(cfg aws.Config, clock poll.Clock) *Client {
	return &Client{ram: ram.NewFromConfig(cfg), clock: clock}
}

// Share is a resource share. Its lists leave out what failed or was removed.
type Share struct {
	ARN, Name, Owner         string
	Reservations, Principals []string
	AllowExternal            bool
	Tags                     map[string]string

	// Invited are the principals that have yet to accept.
	Invited []string
	// Delay is a warning that AWS had not finished associating it when the wait ended.
	Delay *reservation.Problem
	// failures give AWS's reason, by reservation or principal.
	failures map[string]string
	// spellings are for writing Tags back.
	spellings reservation.TagSpellings
	// unsettled are still being associated, with no invitation to wait for.
	unsettled []string
	// outsiders are the principals that RAM does not count as the organization's.
	outsiders []string
}

// Get reads one of the account's own shares.
func (c *Client) Get(ctx context.Context, arn string) (Share, error) {
	found, err := c.find(ctx, &ram.GetResourceSharesInput{ResourceOwner: types.ResourceOwnerSelf, ResourceShareArns: []string{arn}})
	if err != nil {
		return Share{}, err
	}
	i := slices.IndexFunc(found, func(share Share) bool { return share.ARN == arn })
	if i < 0 {
		return Share{}, ErrNotFound
	}
	return found[i], c.readAssociations(ctx, &found[i])
}

// Tagged reads the account's own shares that have a tag.
func (c *Client) Tagged(ctx context.Context, key, value string) ([]Share, error) {
	found, err := c.find(ctx, &ram.GetResourceSharesInput{ResourceOwner: types.ResourceOwnerSelf, TagFilters: []types.TagFilter{{TagKey: &key, TagValues: []string{value}}}})
	found = slices.DeleteFunc(found, func(share Share) bool { return share.Tags[key] != value })
	for i := 0; i < len(found) && err == nil; i++ {
		err = c.readAssociations(ctx, &found[i])
	}
	return found, err
}

func unknown(err error) bool { return awsconfig.Code(err) == "UnknownResourceException" }

func (c *Client) find(ctx context.Context, input *ram.GetResourceSharesInput) (found []Share, err error) {
	for pages := ram.NewGetResourceSharesPaginator(c.ram, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if unknown(err) {
			break
		}
		if err != nil {
			return nil, awsconfig.Brief(err)
		}
		for _, in := range page.ResourceShares {
			share := Share{
				ARN: aws.ToString(in.ResourceShareArn), Name: aws.ToString(in.Name), Owner: aws.ToString(in.OwningAccountId),
				AllowExternal: aws.ToBool(in.AllowExternalPrincipals), Tags: map[string]string{}, failures: map[string]string{},
			}
			for _, tag := range in.Tags {
				share.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
			}
			share.Tags, share.spellings = reservation.ComposeTags(share.Tags)
			if in.Status == types.ResourceShareStatusFailed {
				share.failures[share.ARN] = aws.ToString(in.StatusMessage)
			}
			if in.Status != types.ResourceShareStatusDeleted && in.Status != types.ResourceShareStatusDeleting {
				found = append(found, share)
			}
		}
	}
	return found, nil
}

func (c *Client) readAssociations(ctx context.Context, share *Share) error {
	for kind, list := range map[types.ResourceShareAssociationType]*[]string{
		types.ResourceShareAssociationTypeResource: &share.Reservations, types.ResourceShareAssociationTypePrincipal: &share.Principals,
	} {
		pages := ram.NewGetResourceShareAssociationsPaginator(c.ram, &ram.GetResourceShareAssociationsInput{AssociationType: kind, ResourceShareArns: []string{share.ARN}})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return awsconfig.Brief(err)
			}
			for _, association := range page.ResourceShareAssociations {
				share.take(association, list)
			}
		}
		slices.Sort(*list)
	}
	return nil
}

func (s *Share) take(association types.ResourceShareAssociation, list *[]string) {
	entity := aws.ToString(association.AssociatedEntity)
	switch association.Status {
	case types.ResourceShareAssociationStatusFailed:
		s.failures[entity] = aws.ToString(association.StatusMessage)
		return
	case types.ResourceShareAssociationStatusDisassociated, types.ResourceShareAssociationStatusDisassociating:
		return
	case types.ResourceShareAssociationStatusAssociating:
		if list == &s.Principals && aws.ToBool(association.External) {
			s.Invited = append(s.Invited, entity)
		} else {
			s.unsettled = append(s.unsettled, entity)
		}
	}
	if list == &s.Principals && aws.ToBool(association.External) {
		s.outsiders = append(s.outsiders, entity)
	}
	*list = append(*list, entity)
}
