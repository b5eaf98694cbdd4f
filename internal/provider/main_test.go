package provider_test

import (
	"os"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/provider"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	// The sandbox takes the account from the key. Tests that need another account or none use a Workspace.
	_ = os.Setenv("AWS_ACCESS_KEY_ID", "111111111111")
	_ = os.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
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

// factories serves the provider in the test's own process, for terraform-plugin-testing.
func factories(now func() time.Time) map[string]func() (tfprotov6.ProviderServer, error) {
	return map[string]func() (tfprotov6.ProviderServer, error){
		"capacity": func() (tfprotov6.ProviderServer, error) {
			return providerserver.NewProtocol6WithError(provider.New("test", now)())()
		},
	}
}
