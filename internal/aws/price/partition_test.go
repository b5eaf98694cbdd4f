package price_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestOtherPartitionsHaveNoPricesAndAskNothing(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	for region := range strings.FieldsSeq("us-gov-west-1 cn-north-1 us-iso-east-1 eu-isoe-west-1 eusc-de-east-1") {
		book := price.NewBook(cloud.Access(), region)
		product := price.Product{InstanceType: "m5.large", Region: region}
		_, lookErr := price.Look(t.Context(), cloud.Access(), product, 0)
		_, instanceErr := book.Instance(t.Context(), "m5.large", "Linux/UNIX", "default")
		_, volumeErr := book.Volume(t.Context(), price.Volume{Type: "gp2", GiB: 1})
		for _, err := range []error{lookErr, instanceErr, volumeErr} {
			if !errors.Is(err, price.ErrNoPrices) {
				t.Errorf("%s: got %v", region, err)
			}
		}
		if book.Failure() != nil {
			t.Errorf("%s: having no prices counts as a failure: %v", region, book.Failure())
		}
	}
	if calls := cloud.Calls(); len(calls) > 0 {
		t.Errorf("asked %v", calls)
	}
	for region := range strings.FieldsSeq("us-east-1 il-central-1 ap-southeast-7") {
		book := price.NewBook(cloud.Access(), region)
		if _, err := book.Instance(t.Context(), "m5.large", "Linux/UNIX", "default"); err != nil {
			t.Errorf("%s: %v", region, err)
		}
	}
}

func TestHealthAndWasteGoOnWithoutPrices(t *testing.T) {
	// This access reads the scenario whatever the region is called.
	cloud := testenv.Staged(t, "troubled")
	region := survey.Open(t.Context(), cloud.Access(), testenv.Production, "us-gov-west-1")
	isUnpriced := func(found survey.Finding) bool { return found.Unpriced == price.ErrNoPrices.Error() }
	for _, outcome := range []survey.Outcome{
		health.Check(t.Context(), region, health.Spec{}).Outcome,
		waste.Check(t.Context(), region, waste.Spec{SkipAdvisors: true}).Outcome,
	} {
		if len(outcome.Gaps) > 0 || !slices.ContainsFunc(outcome.Findings, isUnpriced) {
			t.Errorf("got %+v", outcome)
		}
	}
	if calls := cloud.Calls("GetProducts"); len(calls) > 0 {
		t.Errorf("asked %v", calls)
	}
}

func TestWasteAsksTheHubOnlyInCommercialAWS(t *testing.T) {
	for name, wantAsked := range map[string]bool{"eu-west-1": true, "us-gov-west-1": false, "cn-north-1": false} {
		cloud := testenv.Staged(t, "healthy")
		region := survey.Open(t.Context(), cloud.Access(), testenv.Production, name)
		report := waste.Check(t.Context(), region, waste.Spec{})
		asked := len(cloud.Calls("ListEnrollmentStatuses", "ListRecommendations")) > 0
		saysNotAsked := strings.Contains(strings.Join(report.Caveats, " "), "Cost Optimization Hub was not asked")
		if asked != wantAsked || saysNotAsked == wantAsked || len(report.Gaps) > 0 {
			t.Errorf("%s: asked is %v, with the caveats %q and the gaps %v", name, asked, report.Caveats, report.Gaps)
		}
	}
}
