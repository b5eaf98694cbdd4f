package provider_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// realAccount is the explicit opt-in: the ID of an account in which this one test may spend a few cents.
var realAccount = os.Getenv("CAPACITY_TEST_REAL_ACCOUNT")

// It holds one or two t3.micro instances, which end within the hour even if the test dies. It never buys a block or a commitment.
func TestSmallestReservation(t *testing.T) {
	testenv.Tool(t, testenv.AnyCLI())
	provider := fmt.Sprintf("provider \"capacity\" {\n  region = \"us-east-1\"\n  allowed_account_ids = [%q]\n}\n", realAccount)
	clock := poll.Real(time.Now)
	if realAccount == "" {
		a := newAcceptance(t)
		provider, clock = a.providerBlock(""), a.Clock()
	}
	small := []string{fmt.Sprintf(`name = "acceptance-%d"`, time.Now().Unix()), `instance_type = "t3.micro"`, fmt.Sprintf("end_date = %q", time.Now().UTC().Add(time.Hour).Format(time.RFC3339))}
	resource.UnitTest(t, resource.TestCase{ProtoV6ProviderFactories: factories(clock), Steps: []resource.TestStep{
		{Config: provider + serving(append(small, "instance_count = 1")...), Check: has(servingAddress, "state", "active", "available_count", "1")},
		{Config: provider + serving(append(small, "instance_count = 2", `tags = { purpose = "test" }`)...), Check: has(servingAddress, "available_count", "2")},
		{ResourceName: servingAddress, ImportState: true, ImportStateVerify: true},
	}})
}
