package report_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

func TestAConfigurationHasNoSecretAndKeepsTextAsText(t *testing.T) {
	source := prometheus.Spec{
		URL: "https://me:hunter2@prometheus.example", BearerToken: "hunter2", Password: "hunter2",
		Query: `sum(gpus{team="${a}"})`,
	}
	var out strings.Builder
	err := report.AdviceHCL(&out, report.AdviceConfig{
		Result: advice.Result{Region: "us-east-1", Advice: "Order the quote from a\nlocals {"},
		Option: advice.Option{Product: advice.OutsideQuote, Feasible: true, Recommended: true},
		Floor:  &report.FloorConfig{Source: measure.Choice{Prometheus: &source}},
	})
	config := out.String()
	_, problems := hclsyntax.ParseConfig([]byte(config), "main.tf", hcl.InitialPos)
	if err != nil || problems.HasErrors() || strings.Contains(config, "hunter2") {
		t.Fatalf("got %v, %v:\n%s", err, problems, config)
	}
	for _, want := range []string{"var.prometheus_url", "var.prometheus_bearer_token", `\"$${a}\"`, "buys nothing"} {
		if !strings.Contains(config, want) {
			t.Errorf("it lacks %s:\n%s", want, config)
		}
	}
}
