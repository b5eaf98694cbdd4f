package sandbox_test

import (
	"os"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// The modules' tests run on both CLIs. This one is about hashicorp/aws, which is the same on both.
func TestHashicorpAWSAppliesScalesAndDestroys(t *testing.T) {
	t.Parallel()
	testenv.Require(t, "aws")
	config, err := os.ReadFile("testdata/launch.tf")
	if err != nil {
		t.Fatal(err)
	}
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := testenv.NewCloud(t, 1)
	w.Env = append(w.Env, cloud.Env()...)
	w.Configure(string(config))

	w.Apply()
	w.Settled()
	equal(t, "slots used by the group and the instance", cloud.Live()[0].Used, 2)

	w.Write("terraform.tfvars", "size = 3")
	w.Apply()
	w.Settled()
	equal(t, "slots used after scaling", cloud.Live()[0].Used, 4)

	w.Refuses("is full", "apply", "-auto-approve", "-var=size=4")

	w.Run("destroy", "-auto-approve")
	equal(t, "live reservations", len(cloud.Live()), 0)
	for _, call := range cloud.Calls() {
		if call.Error == "InvalidAction" {
			t.Errorf("the sandbox does not have %s %s", call.Service, call.Action)
		}
	}
}
