package sandbox_test

import (
	"path"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const organizationUnit = "arn:aws:organizations::111111111111:ou/o-abcdefghij/ou-abcd-12345678"

type shareInput = ram.CreateResourceShareInput

// productionARN is made without a listing, which would end a passing state.
func productionARN(id string) string {
	return "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/" + id
}

func (a *account) tryShare(in shareInput) (string, error) {
	in.Name = new("team")
	out, err := a.ram.CreateResourceShare(a.t.Context(), &in)
	if err != nil {
		return "", err
	}
	return *out.ResourceShare.ResourceShareArn, nil
}

func (a *account) share(id, principal string) string {
	a.t.Helper()
	arn, err := a.tryShare(shareInput{ResourceArns: []string{productionARN(id)}, Principals: []string{principal}})
	a.check(err)
	return arn
}

func (a *account) settledShare(id, principal string) string {
	a.t.Helper()
	arn := a.share(id, principal)
	equalLists(a.t, "association", a.associations(arn, "RESOURCE"), "ASSOCIATED")
	return arn
}

// associations returns their statuses.
func (a *account) associations(share string, kind types.ResourceShareAssociationType) []string {
	a.t.Helper()
	in := &ram.GetResourceShareAssociationsInput{AssociationType: kind, ResourceShareArns: []string{share}}
	out, err := a.ram.GetResourceShareAssociations(a.t.Context(), in)
	a.check(err)
	var statuses []string
	for _, association := range out.ResourceShareAssociations {
		statuses = append(statuses, string(association.Status))
		equal(a.t, "gives a reason", association.StatusMessage != nil, association.Status == "FAILED")
	}
	return statuses
}

func (a *account) unshare(share, principal string) {
	a.t.Helper()
	in := &ram.DisassociateResourceShareInput{ResourceShareArn: &share, Principals: []string{principal}}
	a.must(outcome(a.ram.DisassociateResourceShare(a.t.Context(), in)))
}

func (a *account) shares(owner types.ResourceOwner, filters ...types.TagFilter) []types.ResourceShare {
	a.t.Helper()
	out, err := a.ram.GetResourceShares(a.t.Context(), &ram.GetResourceSharesInput{
		ResourceOwner: owner, TagFilters: filters,
	})
	a.check(err)
	return out.ResourceShares
}

// sharedIn returns the IDs of the reservations that RAM lists for a consumer.
func (a *account) sharedIn() []string {
	a.t.Helper()
	out, err := a.ram.ListResources(a.t.Context(), &ram.ListResourcesInput{ResourceOwner: "OTHER-ACCOUNTS"})
	a.check(err)
	var ids []string
	for _, resource := range out.Resources {
		ids = append(ids, path.Base(*resource.Arn))
	}
	return ids
}

func (a *account) invitations() []types.ResourceShareInvitation {
	a.t.Helper()
	out, err := a.ram.GetResourceShareInvitations(a.t.Context(), &ram.GetResourceShareInvitationsInput{})
	a.check(err)
	return out.ResourceShareInvitations
}

func (a *account) accept(invitation types.ResourceShareInvitation) string {
	in := &ram.AcceptResourceShareInvitationInput{ResourceShareInvitationArn: invitation.ResourceShareInvitationArn}
	return outcome(a.ram.AcceptResourceShareInvitation(a.t.Context(), in))
}

func TestWhatAConsumerCanDo(t *testing.T) {
	a := plain(t)
	consumer := a.as(testenv.Staging)
	id := a.create(tagged(tag("owner", "secret")))
	equal(t, "before the share", outcome(consumer.tryGet(id)), notFound)
	share := a.settledShare(id, testenv.Staging)
	equal(t, "invitations", len(consumer.invitations()), 0)
	equalLists(t, "another account", a.as(testenv.Research).list())

	equal(t, "zone's ID", *consumer.get(id).AvailabilityZoneId, "use1-az1")
	equal(t, "same zone name", *consumer.get(id).AvailabilityZone == *a.get(id).AvailabilityZone, false)
	a.must(consumer.retag(id, tag("mine", "yes")))
	equal(t, "consumer's tags", len(consumer.get(id).Tags), 1)
	equal(t, "owner's tags", len(a.get(id).Tags), 1)
	equalLists(t, "by its own tag", consumer.list(filter("tag:mine", "yes")), id)
	equalLists(t, "by the owner's tag", consumer.list(filter("tag:owner", "secret")))

	equal(t, "launch", consumer.launch(2, intoReservation(id)), ok)
	equal(t, "modify", consumer.resize(id, 9), refused)
	equal(t, "cancel", consumer.cancel(id), refused)
	equal(t, "split", outcome(consumer.trySplit(id, 1)), refused)
	reshare := shareInput{ResourceArns: []string{productionARN(id)}}
	equal(t, "reshare", outcome(consumer.tryShare(reshare)), "OperationNotPermittedException")

	usage, err := a.ec2.GetCapacityReservationUsage(t.Context(), &ec2.GetCapacityReservationUsageInput{
		CapacityReservationId: &id,
	})
	a.check(err)
	equal(t, "user", *usage.InstanceUsages[0].AccountId, testenv.Staging)
	equal(t, "usage", *usage.InstanceUsages[0].UsedInstanceCount, 2)

	group := consumer.group("pool")
	consumer.join(group, id)
	equalLists(t, "members", consumer.members(group), id)
	a.unshare(share, testenv.Staging)
	equalLists(t, "principal", a.associations(share, "PRINCIPAL"), "DISASSOCIATED")
	equalLists(t, "members once unshared", consumer.members(group))
	equal(t, "launch once unshared", consumer.launch(1, intoReservation(id)), "ReservationCapacityExceeded")
	equal(t, "running once unshared", consumer.running(), 2)
}

func TestPrincipals(t *testing.T) {
	a := plain(t)
	id := a.create()
	a.settledShare(id, organizationUnit)
	equalLists(t, "in the organization", a.as(testenv.Research).list(), id)
	equalLists(t, "outside it", a.as(testenv.Outsider).list())
	equal(t, "outsiders are allowed by default", *a.shares("SELF")[0].AllowExternalPrincipals, true)

	barred := shareInput{Principals: []string{testenv.Outsider}, AllowExternalPrincipals: new(false)}
	equal(t, "a barred outsider", outcome(a.tryShare(barred)), "OperationNotPermittedException")
	role := shareInput{Principals: []string{"arn:aws:iam::222222222222:role/team"}}
	equal(t, "a role", outcome(a.tryShare(role)), "InvalidParameterException")
}

func TestInvitations(t *testing.T) {
	a := plain(t)
	outsider := a.as(testenv.Outsider)
	id := a.create()
	accepted := a.share(id, testenv.Outsider)
	a.share(a.create(), testenv.Outsider)
	a.share(a.create(), testenv.Outsider)
	invitations := outsider.invitations()
	a.Advance(week)
	equalLists(t, "while invited", a.associations(accepted, "PRINCIPAL"), "ASSOCIATING")
	equalLists(t, "listed while invited", outsider.list())

	equal(t, "by the owner", a.accept(invitations[0]), "ResourceShareInvitationArnNotFoundException")
	equal(t, "on the last day", outsider.accept(invitations[0]), ok)
	equal(t, "twice", outsider.accept(invitations[0]), "ResourceShareInvitationAlreadyAcceptedException")
	rejection := &ram.RejectResourceShareInvitationInput{
		ResourceShareInvitationArn: invitations[1].ResourceShareInvitationArn,
	}
	a.must(outcome(outsider.ram.RejectResourceShareInvitation(t.Context(), rejection)))
	equal(t, "once rejected", outsider.accept(invitations[1]), "ResourceShareInvitationAlreadyRejectedException")
	a.Advance(time.Second)
	equal(t, "too late", outsider.accept(invitations[2]), "ResourceShareInvitationExpiredException")
	equalLists(t, "listed", outsider.list(), id)
}

func TestAssociationsFailAfterTheCall(t *testing.T) {
	a := plain(t)
	loan := a.loanOf(a.create(), 1)
	ultraServer := a.ultraServer()
	block := a.activeBlock()
	for name, share := range map[string]string{
		"dedicated tenancy":     a.share(a.create(dedicated), testenv.Staging),
		"an UltraServer":        a.share(ultraServer, testenv.Staging),
		"a block, to outsiders": a.share(block, testenv.Outsider),
		"a loan, to outsiders":  a.share(loan, testenv.Outsider),
	} {
		equalLists(t, name, a.associations(share, "RESOURCE"), "FAILED")
	}
	a.Behave(func(b *sandbox.Behavior) { b.FailShares = true })
	equalLists(t, "fail_shares", a.associations(a.share(a.create(), testenv.Staging), "RESOURCE"), "FAILED")
	equalLists(t, "listed", a.as(testenv.Staging).list())
}

func TestAnOutsiderCannotBeAddedToTheShareOfABlock(t *testing.T) {
	a := plain(t)
	outsider := a.as(testenv.Outsider)
	share := a.settledShare(a.activeBlock(), testenv.Staging)
	in := &ram.AssociateResourceShareInput{ResourceShareArn: &share, Principals: []string{testenv.Outsider}}
	a.must(outcome(a.ram.AssociateResourceShare(t.Context(), in)))
	a.must(outsider.accept(outsider.invitations()[0]))
	equalLists(t, "principals", a.associations(share, "PRINCIPAL"), "ASSOCIATED", "FAILED")
	equalLists(t, "listed", outsider.list())
}

func TestTheEndOfAShare(t *testing.T) {
	a := plain(t)
	id := a.create()
	share := a.settledShare(id, testenv.Staging)
	a.must(a.cancel(id))
	equalLists(t, "once its reservation ends", a.associations(share, "RESOURCE"), "DISASSOCIATED")

	deletion := &ram.DeleteResourceShareInput{ResourceShareArn: &share}
	a.must(outcome(a.ram.DeleteResourceShare(t.Context(), deletion)))
	equal(t, "deleting twice", outcome(a.ram.DeleteResourceShare(t.Context(), deletion)), "UnknownResourceException")
	a.Advance(2 * time.Hour)
	equal(t, "after two hours", a.shares("SELF")[0].Status, "DELETED")
	a.Advance(time.Second)
	equal(t, "listed later", len(a.shares("SELF")), 0)
}

func TestShareTokens(t *testing.T) {
	a := plain(t)
	in := shareInput{ClientToken: new("once")}
	a.must(outcome(a.tryShare(in)))
	a.must(outcome(a.tryShare(in)))
	equal(t, "shares", len(a.shares("SELF")), 1)
	in.Principals = []string{testenv.Staging}
	equal(t, "other parameters", outcome(a.tryShare(in)), "IdempotentParameterMismatchException")
}

func TestShareTags(t *testing.T) {
	a := plain(t)
	var fifty []types.Tag
	for _, each := range manyTags(50) {
		fifty = append(fifty, types.Tag{Key: each.Key, Value: each.Value})
	}
	team := func(name string) []types.Tag { return []types.Tag{{Key: new("team"), Value: &name}} }
	for _, tags := range [][]types.Tag{team("a"), team("b"), fifty} {
		a.must(outcome(a.tryShare(shareInput{Tags: tags})))
	}
	tooMany := shareInput{Tags: append(fifty, team("c")...)}
	equal(t, "51 tags", outcome(a.tryShare(tooMany)), "TagLimitExceededException")

	byTeam := func(names ...string) types.TagFilter { return types.TagFilter{TagKey: new("team"), TagValues: names} }
	equal(t, "by one value", len(a.shares("SELF", byTeam("a"))), 1)
	equal(t, "by either value", len(a.shares("SELF", byTeam("a", "b"))), 2)
	equal(t, "by the key", len(a.shares("SELF", byTeam())), 2)
	equal(t, "by two keys", len(a.shares("SELF", byTeam(), types.TagFilter{TagKey: new("key-0")})), 0)
}

func TestShareDelay(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{ShareDelayMinutes: 10})
	consumer := a.as(testenv.Staging)
	id := a.create()
	share := a.share(id, testenv.Staging)
	a.Advance(10*time.Minute - time.Second)
	equalLists(t, "resource", a.associations(share, "RESOURCE"), "ASSOCIATING")
	equalLists(t, "principal", a.associations(share, "PRINCIPAL"), "ASSOCIATING")
	equalLists(t, "listed", consumer.list())
	a.Advance(time.Second)
	equalLists(t, "listed a second later", consumer.list(), id)
	equalLists(t, "principal then", a.associations(share, "PRINCIPAL"), "ASSOCIATED")
}

func TestAccessDelay(t *testing.T) {
	for _, principal := range []string{testenv.Staging, testenv.Outsider} {
		t.Run(principal, func(t *testing.T) {
			a := newAccount(t, sandbox.Behavior{AccessDelayMinutes: 3})
			consumer := a.as(principal)
			id := a.create()
			group := consumer.group("pool")
			a.share(id, principal)
			for _, invitation := range consumer.invitations() {
				a.Advance(time.Hour)
				a.must(consumer.accept(invitation))
			}
			equal(t, "shares", len(consumer.shares("OTHER-ACCOUNTS")), 1)

			expectAccess := func(want bool) {
				t.Helper()
				equal(t, "listed by RAM", len(consumer.sharedIn()) == 1, want)
				equal(t, "listed by EC2", len(consumer.list()) == 1, want)
				equal(t, "grouped", len(consumer.join(group, id).Succeeded) == 1, want)
				equal(t, "launched", consumer.launch(1, intoReservation(id)) == ok, want)
			}
			a.Advance(3*time.Minute - time.Second)
			expectAccess(false)
			a.Advance(time.Second)
			expectAccess(true)
		})
	}
}
