package driver

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/provider"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var capacitySchemas struct {
	once    sync.Once
	schemas *Schemas
	err     error
}

// New returns an empty working directory whose provider runs on a sandbox's clock.
// The provider block or the environment must give it the sandbox's URL and credentials.
func New(cloud *testenv.Cloud) (*Terraform, error) {
	newServer := func() tfprotov6.ProviderServer {
		return providerserver.NewProtocol6(provider.New("test", cloud.Clock())())()
	}
	cached := &capacitySchemas
	cached.once.Do(func() { cached.schemas, cached.err = LoadSchemas(newServer()) })
	return &Terraform{NewServer: newServer, Schemas: cached.schemas, State: State{}}, cached.err
}
