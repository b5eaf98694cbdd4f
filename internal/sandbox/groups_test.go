package sandbox_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const badRequest = "BadRequestException"

func (a *account) tryGroup(name, description string) (*resourcegroups.CreateGroupOutput, error) {
	allowed := types.GroupConfigurationParameter{
		Name: new("allowed-resource-types"), Values: []string{"AWS::EC2::CapacityReservation"},
	}
	return a.groups.CreateGroup(a.t.Context(), &resourcegroups.CreateGroupInput{
		Name: &name, Description: &description,
		Configuration: []types.GroupConfigurationItem{
			{Type: new("AWS::EC2::CapacityReservationPool")},
			{Type: new("AWS::ResourceGroups::Generic"), Parameters: []types.GroupConfigurationParameter{allowed}},
		},
	})
}

// group returns the ARN of a new group.
func (a *account) group(name string) string {
	a.t.Helper()
	out, err := a.tryGroup(name, "")
	a.check(err)
	return *out.Group.GroupArn
}

func (a *account) tryJoin(group string, ids ...string) (*resourcegroups.GroupResourcesOutput, error) {
	in := &resourcegroups.GroupResourcesInput{Group: &group}
	for _, id := range ids {
		in.ResourceArns = append(in.ResourceArns, productionARN(id))
	}
	return a.groups.GroupResources(a.t.Context(), in)
}

func (a *account) join(group string, ids ...string) *resourcegroups.GroupResourcesOutput {
	a.t.Helper()
	out, err := a.tryJoin(group, ids...)
	a.check(err)
	return out
}

func (a *account) members(group string) []string {
	a.t.Helper()
	out, err := a.groups.ListGroupResources(a.t.Context(), &resourcegroups.ListGroupResourcesInput{Group: &group})
	a.check(err)
	var ids []string
	for _, member := range out.Resources {
		ids = append(ids, path.Base(*member.Identifier.ResourceArn))
	}
	return ids
}

func TestGroupNamesAndDescriptions(t *testing.T) {
	a := plain(t)
	equal(t, "ARN", a.group("a_b.c-1"), "arn:aws:resource-groups:us-east-1:111111111111:group/a_b.c-1")
	for _, name := range []string{"a_b.c-1", "AWS-pool", "two words", strings.Repeat("n", 301)} {
		equal(t, name, outcome(a.tryGroup(name, "")), badRequest)
	}
	for _, description := range []string{"a, b", "a: b", strings.Repeat("d", 1025)} {
		equal(t, description, outcome(a.tryGroup("pool", description)), badRequest)
	}
	equal(t, "a plain description", outcome(a.tryGroup("pool", "For the team.")), ok)
	equal(t, "the name in another account", outcome(a.as(testenv.Staging).tryGroup("pool", "")), ok)
}

func TestMembership(t *testing.T) {
	a := plain(t)
	group := a.group("pool")
	id, request := a.create(), a.create(starting(10*day))
	equal(t, "11 at once", outcome(a.tryJoin(group, slices.Repeat([]string{id}, 11)...)), badRequest)
	out := a.join(group, id, request, unknownID)
	equalLists(t, "succeeded", out.Succeeded, productionARN(id))
	equal(t, "failed, in a reply of 200", len(out.Failed), 2)

	other := a.group("other")
	a.join(other, id)
	removal := &resourcegroups.UngroupResourcesInput{Group: &group, ResourceArns: []string{productionARN(id)}}
	a.must(outcome(a.groups.UngroupResources(t.Context(), removal)))
	equalLists(t, "once removed", a.members(group))
	equalLists(t, "in the other group", a.members(other), id)

	a.must(outcome(a.groups.DeleteGroup(t.Context(), &resourcegroups.DeleteGroupInput{Group: &other})))
	equal(t, "the member of a deleted group", a.state(id), "active")
	equal(t, "joining a deleted group", outcome(a.tryJoin(other, id)), "NotFoundException")
}

func TestMembersArePendingWhenListingsLag(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{LagReads: 1})
	group, id := a.group("pool"), a.create()
	equal(t, "pending", len(a.join(group, id).Pending), 1)
	equalLists(t, "first listing", a.members(group))
	equalLists(t, "second listing", a.members(group), id)
}

func TestLaunchingIntoAGroup(t *testing.T) {
	a := plain(t)
	group := a.group("pool")
	first, second := a.create(targeted, count(2)), a.create(targeted, count(3))
	a.join(group, first, second)
	a.must(a.launch(2, intoGroup(group)))
	a.must(a.cancel(first))
	equal(t, "rematched", a.used(second), 2)

	only := intoGroup(group)
	only.CapacityReservationPreference = "capacity-reservations-only"
	equal(t, "with no fallback", a.launch(2, only), "ReservationCapacityExceeded")
	equal(t, "with On-Demand to fall back on", a.launch(2, intoGroup(group)), ok)
	equal(t, "used", a.used(second), 3)
	equal(t, "running", a.running(), 4)
}

func TestGroupsAreListedInPages(t *testing.T) {
	a := plain(t)
	for _, name := range []string{"a", "b", "c"} {
		a.group(name)
	}
	var sizes []int
	pages := resourcegroups.NewListGroupsPaginator(a.groups, &resourcegroups.ListGroupsInput{MaxResults: new(int32(2))})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		a.check(err)
		sizes = append(sizes, len(page.GroupIdentifiers))
	}
	equalLists(t, "pages", sizes, 2, 1)
	tooLarge := &resourcegroups.ListGroupsInput{MaxResults: new(int32(51))}
	equal(t, "51 a page", outcome(a.groups.ListGroups(t.Context(), tooLarge)), badRequest)
}
