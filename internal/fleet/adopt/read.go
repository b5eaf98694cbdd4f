package adopt

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	ramtypes "github.com/aws/aws-sdk-go-v2/service/ram/types"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	grouptypes "github.com/aws/aws-sdk-go-v2/service/resourcegroups/types"
	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/group"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// Each thing is read with the client that the provider imports it with, so that the two see the same.

const (
	regionsAtOnce = 8
	callsAtOnce   = 4
	// reservationPool is the kind of resource group that holds reservations.
	reservationPool = "AWS::EC2::CapacityReservationPool"
)

// region is what was read of one region.
type region struct {
	name, account string
	listing       reservation.Listing
	// reservations are the listing's, by ID.
	reservations []reservation.Reservation
	// extensionDays has each of the account's live blocks whose history could be read.
	extensionDays map[string]int
	// shares are the account's own that hold a reservation.
	shares     []sharing.Share
	sharesRead bool
	groups     []heldGroup
}

// heldGroup is a group with the ARNs of its live members.
type heldGroup struct {
	group.Group
	members []string
}

func (r *region) has(id string) bool {
	return r.listing.Find(id).State != reservation.Missing ||
		len(r.listing.OfFill(r.account, id)) > 0 ||
		slices.ContainsFunc(r.shares, func(s sharing.Share) bool { return s.ARN == id || s.Name == id }) ||
		slices.ContainsFunc(r.groups, func(g heldGroup) bool { return g.ARN == id || g.Name == id })
}

// readRegions leaves out a region whose reservations cannot be read.
func readRegions(ctx context.Context, access awsconfig.Access, spec Spec) ([]*region, []Gap) {
	regions := make([]*region, len(spec.Regions))
	gaps := make([][]Gap, len(spec.Regions))
	var (
		work errgroup.Group
		mu   sync.Mutex
		done int
	)
	work.SetLimit(regionsAtOnce)
	for i, name := range spec.Regions {
		work.Go(func() error {
			regions[i], gaps[i] = readRegion(ctx, survey.Open(ctx, access, spec.Account, name))
			mu.Lock()
			defer mu.Unlock()
			done++
			if spec.Progress != nil {
				spec.Progress(done, len(spec.Regions), name)
			}
			return nil
		})
	}
	// A region's failure is a gap, never an error.
	_ = work.Wait()
	return slices.DeleteFunc(regions, func(r *region) bool { return r == nil }), slices.Concat(gaps...)
}

func readRegion(ctx context.Context, at *survey.Region) (*region, []Gap) {
	var gaps []Gap
	noteGap := func(what string, err error) {
		if err != nil {
			gaps = append(gaps, Gap{Region: at.Name, What: what, Reason: awsconfig.Reason(err)})
		}
	}
	read := &region{name: at.Name, account: at.Account}
	client, err := read.readReservations(ctx, at)
	if err != nil {
		noteGap("reservations", err)
		return nil, gaps
	}
	noteGap("blocks' extensions", read.readExtensions(ctx, client))
	noteGap("shares", read.readShares(ctx, at))
	noteGap("groups", read.readGroups(ctx, at, client))
	return read, gaps
}

func (r *region) readReservations(ctx context.Context, at *survey.Region) (*reservation.Client, error) {
	cfg, err := at.Access.Config(ctx, awsconfig.EC2, at.Name)
	if err != nil {
		return nil, err
	}
	client := reservation.New(cfg, at.Account, at.Access.Clock)
	listing, err := client.Recent(ctx)
	r.take(listing)
	return client, err
}

func (r *region) take(listing reservation.Listing) {
	r.listing = listing
	r.reservations = slices.SortedFunc(slices.Values(listing.All), func(a, b reservation.Reservation) int {
		return strings.Compare(a.ID, b.ID)
	})
}

// readEach reads a few at a time, and keeps the order. It passes over what has been deleted since it was listed.
func readEach[T any](ctx context.Context, ids []string, read func(context.Context, string) (T, error)) ([]T, error) {
	results := make([][]T, len(ids))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(callsAtOnce)
	for i, id := range ids {
		work.Go(func() error {
			result, err := read(ctx, id)
			if errors.Is(err, sharing.ErrNotFound) || errors.Is(err, group.ErrNotFound) {
				return nil
			}
			results[i] = []T{result}
			return err
		})
	}
	err := work.Wait()
	if err != nil {
		return nil, err
	}
	return slices.Concat(results...), nil
}

func (r *region) readExtensions(ctx context.Context, client *reservation.Client) error {
	var blocks []string
	for _, held := range r.reservations {
		if held.Kind == reservation.Block && held.State.Live() && held.Owner == r.account {
			blocks = append(blocks, held.ID)
		}
	}
	days, err := readEach(ctx, blocks, func(ctx context.Context, id string) (int, error) {
		days, _, err := client.Extended(ctx, id)
		return days, err
	})
	r.extensionDays = map[string]int{}
	for i := range days {
		r.extensionDays[blocks[i]] = days[i]
	}
	return err
}

func isReservationARN(arn string) bool { return strings.Contains(arn, ":capacity-reservation/") }

func (r *region) readShares(ctx context.Context, at *survey.Region) error {
	cfg, err := at.Access.Config(ctx, awsconfig.RAM, at.Name)
	if err != nil {
		return err
	}
	// Most of an account's shares are of subnets and the like, so they are found by what they hold.
	input := &ram.GetResourceShareAssociationsInput{AssociationType: ramtypes.ResourceShareAssociationTypeResource}
	pages := ram.NewGetResourceShareAssociationsPaginator(ram.NewFromConfig(cfg), input)
	var arns []string
	err = survey.EachPage(ctx, pages, func(page *ram.GetResourceShareAssociationsOutput) {
		for _, association := range page.ResourceShareAssociations {
			if isReservationARN(aws.ToString(association.AssociatedEntity)) {
				arns = append(arns, aws.ToString(association.ResourceShareArn))
			}
		}
	})
	if err != nil {
		return err
	}
	slices.Sort(arns)
	shares, err := readEach(ctx, slices.Compact(arns), sharing.New(cfg, at.Access.Clock).Get)
	r.shares = slices.DeleteFunc(shares, func(share sharing.Share) bool {
		return !slices.ContainsFunc(share.Reservations, isReservationARN)
	})
	r.sharesRead = err == nil
	return err
}

func (r *region) readGroups(ctx context.Context, at *survey.Region, reservations *reservation.Client) error {
	cfg, err := at.Access.Config(ctx, awsconfig.ResourceGroups, at.Name)
	if err != nil {
		return err
	}
	input := &resourcegroups.ListGroupsInput{Filters: []grouptypes.GroupFilter{
		{Name: grouptypes.GroupFilterNameConfigurationType, Values: []string{reservationPool}},
	}}
	pages := resourcegroups.NewListGroupsPaginator(resourcegroups.NewFromConfig(cfg), input)
	var names []string
	err = survey.EachPage(ctx, pages, func(page *resourcegroups.ListGroupsOutput) {
		for _, listed := range page.GroupIdentifiers {
			names = append(names, aws.ToString(listed.GroupName))
		}
	})
	if err != nil {
		return err
	}
	slices.Sort(names)
	client := group.New(cfg, reservations, at.Access.Clock)
	r.groups, err = readEach(ctx, names, func(ctx context.Context, name string) (heldGroup, error) {
		found, err := client.Get(ctx, name)
		if err != nil {
			return heldGroup{}, err
		}
		membership, err := client.Compare(ctx, name, nil)
		return heldGroup{Group: found, members: membership.Members}, err
	})
	return err
}
