package measure_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheAdviceForAMistypedTypeLeadsWithItsSpelling(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	choice := measure.Choice{File: &file.Spec{Path: "usage.csv"}}
	for _, mistyped := range []string{"p5.48xlarg", "m5.24xlarge"} {
		pool := usage.Pool{InstanceTypes: []string{mistyped}, Region: "us-east-1", Unit: catalog.GPU}
		_, err := measure.Floor(t.Context(), cloud.Access(), choice, pool, usage.Window{Days: 90})
		if err == nil || !strings.Contains(err.Error(), ": check its spelling. If that is right") {
			t.Errorf("%s: %v", mistyped, err)
		}
	}
}
