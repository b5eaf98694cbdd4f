package adopt_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	trainingFill = "fill-0123456789abcdef0"
	twoZones     = " types=g6.4xlarge,g6.8xlarge zones=us-east-1a,us-east-1b"
	arnPrefix    = "arn:aws:ec2:us-east-1:111111111111:capacity-reservation/"
)

// fillPart makes 4 instances with the tags that a fill gives its reservations.
func (c console) fillPart(zone, wanted string, more tags, changes ...func(*request)) made {
	with := tags{"capacity:name": "training", "capacity:fill": trainingFill, "capacity:wanted": wanted}
	maps.Copy(with, more)
	return c.reserve(with, append(changes, func(r *request) { r.AvailabilityZone = &zone })...)
}

func TestAFillWhoseStateIsLostIsOneResource(t *testing.T) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.NewCloud(t, 1)
		cloud.Behave(func(b *sandbox.Behavior) {
			b.Capacity = []sandbox.Capacity{{InstanceType: "p5.48xlarge", Zone: "use1-az2", Instances: 2}}
		})
		u := userIn(t, w, cloud)
		w.Configure(`
resource "capacity_fill" "training" {
  name                  = "training"
  instance_types        = ["p5.48xlarge", "p5en.48xlarge"]
  availability_zone_ids = ["use1-az2", "use1-az1"]
  instance_count        = 5
  min_count             = 2
  end_date              = "` + cloud.InDays(30) + `"
  tags                  = { team = "ml" }
}`)
		w.Apply()
		held := cloud.Live()
		contains(t, u.adopt().stderr, "0 resources to import", "Left out: 1.", "(training, 2 x p5.48xlarge in cr-")
		contains(t, u.adopt("--lost-state", "--state", "terraform.tfstate").stderr, "as capacity_fill.training.")
		wantAddresses(t, u.overwrite(0), "capacity_fill.training")
		w.Run("state", "rm", "capacity_fill.training")

		c := newConsole(t, cloud, testenv.Production)
		namesake := c.reserve(tags{"Name": "training"})
		c.group("all", nil, arnPrefix+held[0].ID, arnPrefix+held[1].ID, namesake.arn)
		c.share("all", false, testenv.Staging, arnPrefix+held[0].ID, arnPrefix+held[1].ID)
		c.share("part", false, testenv.Research, arnPrefix+held[1].ID)
		configuration := u.adopt("--lost-state").stdout
		contains(t, configuration, `name = "training"`, `name = "training-000003"`,
			`availability_zone_ids = [ "use1-az2", "use1-az1", ] instance_count = 5 min_count = 2`,
			"reservation_arns = capacity_fill.training.reservation_arns",
			"setunion(capacity_fill.training.reservation_arns, [capacity_reservation.training_000003.arn])",
			`[for each in capacity_fill.training.reservations : each.arn if contains(["`+held[1].ID+`"], each.id)]`)
		u.write("main.tf", configuration)
		w.Run("fmt", "-check", "main.tf")
		w.Configure(configuration)
		checkOnlyImports(t, w.PlanJSON(), 5)
		applyChangingNothing(t, w, cloud)
	})
}

func TestAShortFillIsAdoptedAtWhatItHolds(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	open := func(r *request) { r.InstanceMatchCriteria = "open" }
	first := c.fillPart("us-east-1a", "count=11 min=10"+twoZones, nil, open)
	second := c.fillPart("us-east-1b", "count=11 min=10"+twoZones, nil, open)
	c.group("all", nil, first.arn, second.arn)
	c.share("part", false, testenv.Staging, second.arn)
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	u := userIn(t, w, cloud)

	got := u.adopt("--take", trainingFill, "--waivers", "adopted.yaml")
	contains(t, got.stdout, "Its instance_count was 11, and its min_count 10.", "instance_count = 8 min_count = 8")
	contains(t, testenv.Contents(t, w.Dir+"/adopted.yaml"), `up_to: 8, instance_types: ["g6.4xlarge", "g6.8xlarge"]`)
	w.Configure(got.stdout)
	u.write("floors.yaml", `capacity:
  floors:
    - instance_types: [g6.4xlarge, g6.8xlarge]
      region: us-east-1
      unit: instance
      floor: 8
      measured_through: "`+cloud.Now().Format(time.DateOnly)+`"`)
	verdict := u.capacity(0, "check", w.PlanJSON(), "--settings", "adopted.yaml", "--settings", "floors.yaml").stdout
	contains(t, verdict, "WAIVE [untargeted] capacity_fill.training, up to 8")
	w.Apply()
	w.Settled()
	if live := cloud.Live(); len(live) != 2 || live[0].Total+live[1].Total != 8 {
		t.Errorf("the fill should still hold 8 in its two reservations: %+v", live)
	}
}

func TestAFillIsChosenAndLeftOutAsAWhole(t *testing.T) {
	t.Parallel()
	const wanted = "count=8 min=1" + twoZones
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	c.fillPart("us-east-1a", wanted, nil)
	second := c.fillPart("us-east-1b", wanted, nil, func(r *request) { r.InstanceType = new("g6.8xlarge") })
	u := newUser(t, cloud)
	for _, flags := range [][]string{
		{"--take", second.id}, {"--lost-state", "--id", trainingFill}, {"--lost-state", "--id", second.arn},
		{"--lost-state", "--instance-type", "g6.8xlarge"},
	} {
		got := u.adopt(flags...)
		wantAddresses(t, got.stdout, "capacity_fill.training")
		if strings.Contains(got.stderr, "BUYS") {
			t.Errorf("a full fill buys nothing:\n%s", got.stderr)
		}
	}
	contains(t, u.adopt("--lost-state", "--kind", "block").stderr, "The filters passed over 1 more.")

	for _, id := range []string{trainingFill + "@us-east-1", second.id, "training"} {
		u.write("old.tf", "import {\n to = capacity_fill.old\n id = \""+id+"\"\n}\n")
		contains(t, u.adopt("--lost-state", "--into", ".").stderr, "0 resources", "already imports it")
	}
	u.write("old.tf", `resource "capacity_fill" "old" { name = "training" }`)
	contains(t, u.adopt("--lost-state", "--into", ".").stderr, `already has a purchase named "training"`)
	u.write("old.tf", `resource "capacity_block" "training" {}`)
	wantAddresses(t, u.adopt("--lost-state", "--into", ".").stdout, "capacity_fill.training_us_east_1")

	stray := c.reserve(tags{"capacity:name": "training"})
	contains(t, u.adopt("--take", trainingFill).stderr, stray.id+" has its name, and is not tagged as a part of it")
	u.stdin = `{"version": 4, "resources": [{"type": "capacity_fill", "name": "a",
		"instances": [{"attributes": {"id": "` + trainingFill + `", "reservation_arns": ["` + stray.arn + `"]}}]}]}`
	wantAddresses(t, u.adopt("--lost-state", "--state", "-").stdout)
	c.fillPart("us-east-1c", wanted, tags{"team": "ml"})
	contains(t, u.adopt("--take", trainingFill).stderr, "differ in their tags")
}

func TestAFillsImportGeneratesAConfigurationThatPlans(t *testing.T) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.NewCloud(t, 1)
		newConsole(t, cloud, testenv.Production).fillPart("us-east-1a", "count=4 min=2"+twoZones, nil)
		userIn(t, w, cloud)
		w.Configure("import {\n to = capacity_fill.training\n id = \"training\"\n}\n")
		contains(t, w.Run("plan", "-generate-config-out=generated.tf"), "1 to import, 0 to add, 0 to change")
	})
}
