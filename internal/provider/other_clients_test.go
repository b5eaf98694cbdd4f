package provider_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These check the sandbox's wire format with clients that we did not write, and the ways in from them.

func awsCLI(t *testing.T, cloud *testenv.Cloud, command string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "aws"), append(strings.Fields(command), "--output", "text")...)
	cmd.Env = append(os.Environ(), cloud.Env()...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("aws %s: %v\n%s", command, err, out)
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestTheAWSCLICreatesReadsAndCancels(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	id := awsCLI(t, cloud, "ec2 create-capacity-reservation --instance-type p5.48xlarge --instance-platform Linux/UNIX --availability-zone us-east-1a --instance-count 3 "+
		"--tag-specifications ResourceType=capacity-reservation,Tags=[{Key=team,Value=ml}] --query CapacityReservation.CapacityReservationId")
	got := awsCLI(t, cloud, "ec2 describe-capacity-reservations --filters Name=tag:team,Values=m* "+
		"--query CapacityReservations[].[CapacityReservationId,State,TotalInstanceCount,AvailabilityZoneId,InstanceMatchCriteria,EndDateType,Tags[0].Value]")
	if want := id + " active 3 use1-az1 open unlimited ml"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := awsCLI(t, cloud, "ec2 cancel-capacity-reservation --capacity-reservation-id "+id); got != "True" || len(cloud.Live()) > 0 {
		t.Errorf("got %q, and left %+v", got, cloud.Live())
	}
}

func TestMovingFromHashicorpAWS(t *testing.T) {
	requireBoth := testenv.Require(t, "aws")
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		reservation := func(name string) string {
			return hcl(fmt.Sprintf(`resource "aws_ec2_capacity_reservation" %q`, name), `instance_type = "p5.48xlarge"`, `instance_platform = "Linux/UNIX"`,
				`availability_zone = "us-east-1a"`, `instance_count = 4`, `tags = { team = "ml" }`)
		}
		offer := awsCLI(t, cloud, "ec2 describe-capacity-block-offerings --instance-type p5.48xlarge --instance-count 2 --capacity-duration-hours 168 "+
			"--query CapacityBlockOfferings[0].CapacityBlockOfferingId")
		w.Configure(requireBoth + reservation("old") + reservation("spare") +
			hcl(`resource "aws_ec2_capacity_block_reservation" "old"`, fmt.Sprintf("capacity_block_offering_id = %q", offer), `instance_platform = "Linux/UNIX"`))
		w.Apply("-target=aws_ec2_capacity_reservation.old", "-target=aws_ec2_capacity_reservation.spare")
		// hashicorp/aws takes 40 seconds to buy a block, and then taints it (aws#46829), so this one is bought for it.
		w.Run("import", "aws_ec2_capacity_block_reservation.old", awsCLI(t, cloud,
			"ec2 purchase-capacity-block --instance-platform Linux/UNIX --query CapacityReservation.CapacityReservationId --capacity-block-offering-id "+offer))

		w.Configure(requireBoth + serving(`tags = { team = "ml" }`) + launch() +
			hcl("moved", "from = aws_ec2_capacity_reservation.old", "to = "+servingAddress) + hcl("moved", "from = aws_ec2_capacity_block_reservation.old", "to = "+launchAddress))
		// This OpenTofu cannot move between resource types. The guide says that its refusal is harmless.
		if strings.Contains(w.Run("version"), "OpenTofu v1.9.") {
			w.Refuses("Resource type mismatch", "apply", "-auto-approve")
			if live := cloud.Live(); cloud.Purchases() != 3 || len(live) != 3 {
				t.Errorf("left %+v", live)
			}
			return
		}
		w.Apply()
		w.Configure(serving(`tags = { team = "ml" }`) + launch())
		w.Settled()
		// Only the spare is cancelled, by hashicorp/aws itself.
		if live := cloud.Live(); cloud.Purchases() != 3 || len(cloud.Ledger(sandbox.Cancelled)) != 1 || len(live) != 2 || live[0].Tags["capacity:name"] == "" || live[1].Tags["capacity:name"] == "" {
			t.Errorf("left %+v", live)
		}
	})
}

func TestQueryAndImportByIdentity(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, "terraform")
	w.NeedListResources()
	cloud := onCloud(t, w)
	w.Configure(serving() + launch())
	w.Apply()
	w.Run("state", "rm", servingAddress, launchAddress)
	w.Write("find.tfquery.hcl", hcl(`list "capacity_reservation" "all"`, "provider = capacity")+hcl(`list "capacity_block" "all"`, "provider = capacity", "include_resource = true"))
	w.Configure(`provider "capacity" {}`)
	if out := w.Run("query"); !strings.Contains(out, "serving 4 x p5.48xlarge in us-east-1a") || !strings.Contains(out, "launch 2 x p5.48xlarge") {
		t.Errorf("the query printed:\n%s", out)
	}
	imports := ""
	for _, held := range cloud.Live() {
		address := map[string]string{"serving": servingAddress, "launch": launchAddress}[held.Tags["capacity:name"]]
		imports += hcl("import", "to = "+address, fmt.Sprintf("identity = { id = %q }", held.ID))
	}
	w.Configure(`provider "capacity" {}` + "\n" + serving() + launch() + imports)
	if out := w.Apply(); !strings.Contains(out, "2 imported, 0 added, 0 changed") {
		t.Errorf("the import printed:\n%s", out)
	}
}
