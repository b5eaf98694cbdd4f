// Package group keeps a Resource Groups group of reservations, which a launch template can target as one.
package group

import (
	"context"
	"errors"
	"maps"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups/types"
	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const poolType = "AWS::EC2::CapacityReservationPool"

// ErrNotFound means that the group does not exist.
var ErrNotFound = errors.New("there is no such group")

// Client works in one account and region.
type Client struct {
	groups       *resourcegroups.Client
	reservations *reservation.Client
	clock        poll.Clock
}

// New makes no call.
func New(cfg aws.Config, reservations *reservation.Client, clock poll.Clock) *Client {
	return &Client{groups: resourcegroups.NewFromConfig(cfg), reservations: reservations, clock: clock}
}

// Group is a group, without its members.
type Group struct {
	ARN, Name, Description string
	Tags                   map[string]string
	// TagSpellings are for writing Tags back.
	TagSpellings reservation.TagSpellings
}

func explain(err error) error {
	if awsconfig.Code(err) == "NotFoundException" {
		return ErrNotFound
	}
	return awsconfig.Brief(err)
}

// Get reads a group by name or ARN.
func (c *Client) Get(ctx context.Context, name string) (Group, error) {
	reply, err := c.groups.GetGroup(ctx, &resourcegroups.GetGroupInput{Group: &name})
	if err == nil && reply.Group == nil {
		return Group{}, ErrNotFound
	}
	if err != nil {
		return Group{}, explain(err)
	}
	tags, err := c.groups.GetTags(ctx, &resourcegroups.GetTagsInput{Arn: reply.Group.GroupArn})
	if err != nil {
		return Group{}, explain(err)
	}
	found := Group{
		ARN: aws.ToString(reply.Group.GroupArn), Name: aws.ToString(reply.Group.Name),
		Description: aws.ToString(reply.Group.Description),
	}
	found.Tags, found.TagSpellings = reservation.ComposeTags(tags.Tags)
	return found, nil
}

// CheckKind refuses a group that is not for reservations.
func (c *Client) CheckKind(ctx context.Context, name string) error {
	reply, err := c.groups.GetGroupConfiguration(ctx, &resourcegroups.GetGroupConfigurationInput{Group: &name})
	if err != nil {
		return explain(err)
	}
	if reply.GroupConfiguration != nil {
		for _, item := range reply.GroupConfiguration.Configuration {
			if aws.ToString(item.Type) == poolType {
				return nil
			}
		}
	}
	return errors.New("it is not a group of Capacity Reservations")
}

// Create makes an empty group, and returns its ARN.
func (c *Client) Create(ctx context.Context, want Group) (string, error) {
	tags := map[string]string{reservation.TagAttempt: uuid.NewString()}
	maps.Copy(tags, want.Tags)
	reply, err := c.groups.CreateGroup(ctx, &resourcegroups.CreateGroupInput{
		Name: &want.Name, Description: &want.Description, Tags: tags,
		Configuration: []types.GroupConfigurationItem{{Type: new(poolType)}, {
			Type:       new("AWS::ResourceGroups::Generic"),
			Parameters: []types.GroupConfigurationParameter{{Name: new("allowed-resource-types"), Values: []string{"AWS::EC2::CapacityReservation"}}},
		}},
	})
	if err == nil && reply.Group != nil {
		return aws.ToString(reply.Group.GroupArn), nil
	}
	// The call has no token, so a retry after a lost reply is refused for the group that it made itself.
	switch existing, lookErr := c.Get(ctx, want.Name); {
	case lookErr != nil:
		return "", errors.Join(awsconfig.Brief(err), ignoreNotFound(lookErr))
	case existing.Tags[reservation.TagAttempt] == tags[reservation.TagAttempt]:
		return existing.ARN, nil
	}
	return "", reservation.Problemf("name", "A group has this name", "If it is this resource's, import it with the ID %q. Otherwise, as under create_before_destroy, choose another name.", want.Name)
}

// Update changes a group's description and tags.
func (c *Client) Update(ctx context.Context, have, want Group) (err error) {
	if have.Description != want.Description {
		_, err = c.groups.UpdateGroup(ctx, &resourcegroups.UpdateGroupInput{Group: &have.Name, Description: &want.Description})
	}
	set, remove := reservation.TagChanges(have.TagSpellings.Stored(have.Tags), have.TagSpellings.Stored(want.Tags))
	if err == nil && len(remove) > 0 {
		_, err = c.groups.Untag(ctx, &resourcegroups.UntagInput{Arn: &have.ARN, Keys: remove})
	}
	if err == nil && len(set) > 0 {
		_, err = c.groups.Tag(ctx, &resourcegroups.TagInput{Arn: &have.ARN, Tags: set})
	}
	return explain(err)
}

// Delete removes a group, and leaves its reservations alone.
func (c *Client) Delete(ctx context.Context, name string) error {
	_, err := c.groups.DeleteGroup(ctx, &resourcegroups.DeleteGroupInput{Group: &name})
	return ignoreNotFound(explain(err))
}

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
