package provider_test

import (
	"flag"
	"os"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) {
	if realAccount == "" {
		testenv.Isolate()
		// The sandbox takes the account from the key.
		_ = os.Setenv("AWS_ACCESS_KEY_ID", testenv.Production)
		_ = os.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
	} else {
		// With real credentials in the environment, no other test may run.
		flag.Parse()
		_ = flag.Set("test.run", "^TestSmallestReservation$")
	}
	// Without a path, terraform-plugin-testing would download Terraform.
	cli, found := testenv.Find(testenv.AnyCLI())
	if !found {
		cli = "terraform-or-tofu-is-not-installed"
	}
	_ = os.Setenv("TF_ACC_TERRAFORM_PATH", cli)
	if testenv.AnyCLI() == "tofu" {
		_ = os.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
		_ = os.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
	}
	m.Run()
}
