package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	ramtypes "github.com/aws/aws-sdk-go-v2/service/ram/types"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const ignoring = `
  ignore_tags {
    keys         = ["Owner"]
    key_prefixes = ["finops:", "cap"]
  }`

// everyTaggedResource takes the provider's settings and the resources' tags.
const everyTaggedResource = `
provider "capacity" {
  %s
}
locals { tags = %s }
resource "capacity_reservation" "pool" {
  for_each          = toset(["split", "lent", "shared"])
  name              = each.key
  instance_type     = "g5.xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
  tags              = local.tags
}
resource "capacity_block" "launch" {
  name            = "launch"
  instance_type   = "p5.48xlarge"
  instance_count  = 1
  duration_days   = 1
  max_upfront_fee = 20000
  tags            = local.tags
}
resource "capacity_future_reservation" "growth" {
  name              = "growth"
  instance_type     = "g6.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 4
  commitment_days   = 28
  start_date        = %q
  tags              = local.tags
}
resource "capacity_topology" "teams" {
  source_id = capacity_reservation.pool["split"].id
  slices    = { research = { instance_count = 1, share_with = ["333333333333"] } }
  tags      = local.tags
}
resource "capacity_loan" "idle" {
  source_id      = capacity_reservation.pool["lent"].id
  instance_count = 1
  tags           = local.tags
}
resource "capacity_share" "whole" {
  name             = "whole"
  reservation_arns = [capacity_reservation.pool["shared"].arn]
  principals       = ["222222222222"]
  tags             = local.tags
}
resource "capacity_group" "gpus" {
  name             = "gpus"
  reservation_arns = [capacity_reservation.pool["shared"].arn]
  tags             = local.tags
}
output "group" { value = capacity_group.gpus.arn }
`

// otherTool tags all that an account holds, from outside Terraform.
type otherTool struct {
	t        *testing.T
	cloud    *testenv.Cloud
	groupARN string
}

func (o otherTool) must(_ any, err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o otherTool) shares() []ramtypes.ResourceShare {
	client := ram.NewFromConfig(o.cloud.Config(testenv.Production))
	reply, err := client.GetResourceShares(o.t.Context(), &ram.GetResourceSharesInput{ResourceOwner: "SELF"})
	o.must(reply, err)
	return reply.ResourceShares
}

func (o otherTool) tagAll(key, value string) {
	ctx, cfg := o.t.Context(), o.cloud.Config(testenv.Production)
	for _, held := range o.cloud.Live() {
		input := &ec2.CreateTagsInput{Resources: []string{held.ID}, Tags: []ec2types.Tag{{Key: &key, Value: &value}}}
		o.must(ec2.NewFromConfig(cfg).CreateTags(ctx, input))
	}
	for _, share := range o.shares() {
		tags := []ramtypes.Tag{{Key: &key, Value: &value}}
		input := &ram.TagResourceInput{ResourceShareArn: share.ResourceShareArn, Tags: tags}
		o.must(ram.NewFromConfig(cfg).TagResource(ctx, input))
	}
	input := &resourcegroups.TagInput{Arn: &o.groupARN, Tags: map[string]string{key: value}}
	o.must(resourcegroups.NewFromConfig(cfg).Tag(ctx, input))
}

// wantOnAll checks a tag's value everywhere. An empty value means no such tag.
func (o otherTool) wantOnAll(key, want string) {
	o.t.Helper()
	groups := resourcegroups.NewFromConfig(o.cloud.Config(testenv.Production))
	group, err := groups.GetTags(o.t.Context(), &resourcegroups.GetTagsInput{Arn: &o.groupARN})
	o.must(group, err)
	values := map[string]string{o.groupARN: group.Tags[key]}
	for _, held := range o.cloud.Live() {
		values[held.ID] = held.Tags[key]
	}
	for _, share := range o.shares() {
		values[*share.Name] = ""
		for _, tag := range share.Tags {
			if *tag.Key == key {
				values[*share.Name] = *tag.Value
			}
		}
	}
	for name, got := range values {
		if got != want {
			o.t.Errorf("%s has %s = %q, want %q", name, key, got, want)
		}
	}
}

func TestIgnoredTagsAreNeverRemovedAndAreNotDrift(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := onCloud(t, w)
	start := cloud.InDays(90)
	configure := func(settings, tags string) { w.Configure(fmt.Sprintf(everyTaggedResource, settings, tags, start)) }

	configure("", `{ Owner = "terraform", old = "1" }`)
	w.Apply()
	other := otherTool{t: t, cloud: cloud, groupARN: w.Run("output", "-raw", "group")}
	other.tagAll("finops:unit", "7")

	// The state still has Owner, and no refresh takes it out.
	configure(ignoring, `{ team = "ml" }`)
	w.Apply("-refresh=false")
	other.wantOnAll("Owner", "terraform")
	other.wantOnAll("finops:unit", "7")
	other.wantOnAll("old", "")
	other.wantOnAll("team", "ml")

	other.tagAll("Owner", "someone")
	w.Settled()

	configure(ignoring+"\ndefault_tags { tags = { \"finops:unit\" = \"8\" } }", `{ team = "ml", Owner = "terraform" }`)
	if out := w.Apply(); !strings.Contains(out, "A configured tag is ignored") {
		t.Errorf("no warning:\n%s", out)
	}
	w.Settled()
	other.wantOnAll("Owner", "someone")
	other.wantOnAll("finops:unit", "7")
}
