package recorded_test

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	sharePrefix = "arn:aws:ram:us-east-1:111111111111:resource-share/"
	shareARN    = sharePrefix + "a4c9e71b-bb81-4974-8d89-8b0c293ad0d7"
)

// No association of a resource was recorded.
var noAssociations = asJSON(object{"resourceShareAssociations": []any{}})

func shares(t *testing.T, recorded replies) *sharing.Client {
	cloud := replay(t, recorded)
	return sharing.New(cloud.Config(testenv.Production), cloud.Clock())
}

func TestAShareLosesAPrincipal(t *testing.T) {
	recorded := func(name string) http.HandlerFunc {
		return asJSON(custodian(t, "test_resource_share_disassociate_matched__ram."+name))
	}
	before, after := recorded("GetResourceShareAssociations_1"), recorded("GetResourceShareAssociations_2")
	disassociate := recorded("DisassociateResourceShare_1")
	var disassociated atomic.Bool
	client := shares(t, replies{
		"/getresourceshares ": recorded("GetResourceShares_1"),
		`"RESOURCE"`:          noAssociations,
		`"PRINCIPAL"`: func(w http.ResponseWriter, r *http.Request) {
			if disassociated.Load() {
				after(w, r)
				return
			}
			before(w, r)
		},
		"/disassociateresourceshare": func(w http.ResponseWriter, r *http.Request) {
			disassociated.Store(true)
			disassociate(w, r)
		},
	})

	have := must(client.Get(t.Context(), shareARN))(t)
	equal(t, "name and owner", []string{have.Name, have.Owner}, []string{"c7n-test-self", testenv.Production})
	equal(t, "allows external principals", have.AllowExternal, true)
	equal(t, "principals", have.Principals, []string{testenv.Staging, testenv.Research})
	equal(t, "invited", len(have.Invited), 0)

	want := have
	want.Principals = []string{testenv.Research}
	equal(t, "principals afterwards", must(client.Apply(t.Context(), have, want))(t).Principals, want.Principals)
}

func TestAShareAmongOthersOfTheSameName(t *testing.T) {
	listed := custodian(t, "test_resource_share_other_query__ram.GetResourceShares_1")
	client := shares(t, replies{
		"/getresourceshares ":           asJSON(listed),
		"/getresourceshareassociations": noAssociations,
	})
	arn := sharePrefix + "e670a1b7-3b0f-4716-95e1-610e705e98f3"
	got := must(client.Get(t.Context(), arn))(t)
	equal(t, "ARN and name", []string{got.ARN, got.Name}, []string{arn, "tgwshare-qa-us-east-1"})
	equal(t, "allows external principals", got.AllowExternal, false)
}

func TestADeletedShare(t *testing.T) {
	client := shares(t, replies{
		"/deleteresourceshare": asJSON(custodian(t, "test_resource_share_self_delete__ram.DeleteResourceShare_1")),
		"/getresourceshares ":  asJSON(custodian(t, "test_resource_share_self_delete__ram.GetResourceShares_2")),
	})
	equal(t, "error of the delete", client.Delete(t.Context(), shareARN), nil)
	if _, err := client.Get(t.Context(), shareARN); !errors.Is(err, sharing.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
