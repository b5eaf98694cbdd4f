package catalog_test

import (
	"bytes"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/policies"
)

func TestShapes(t *testing.T) {
	for instanceType, want := range map[string]catalog.Shape{
		"p5.48xlarge":   {VCPUs: 192, GPUs: 8},
		"g6f.large":     {VCPUs: 2, GPUs: 0.125},
		"trn1.32xlarge": {VCPUs: 128, GPUs: 16},
		"m5.large":      {VCPUs: 2},
	} {
		if got, _ := catalog.Lookup(instanceType); got != want {
			t.Errorf("%s: got %+v, want %+v", instanceType, got, want)
		}
	}
	for name, server := range catalog.UltraServers {
		if _, ok := catalog.Lookup(server.InstanceType); !ok {
			t.Errorf("%s is made of %s, which has no shape", name, server.InstanceType)
		}
	}
}

func TestSeries(t *testing.T) {
	for instanceType, want := range map[string]string{
		"p6-b200.48xlarge": "p", "trn2.48xlarge": "trn", "t3.large": "t", "inf2.xlarge": "inf", "i4i.large": "i", "mac2.metal": "mac", "": "",
	} {
		if got := catalog.Series(instanceType); got != want {
			t.Errorf("%q: got %q, want %q", instanceType, got, want)
		}
	}
}

func TestBlockDurations(t *testing.T) {
	for days, want := range map[int]bool{0: false, 1: true, 13: true, 15: false, 21: true, 182: true, 189: false} {
		if got := catalog.Block.ValidDuration(days); got != want {
			t.Errorf("%d days: got %t", days, got)
		}
	}
}

func TestTheRegoTwinIsCurrent(t *testing.T) {
	want, err := catalog.Rego()
	got, readErr := policies.Files.ReadFile("capacity_gate/lib/catalog_data.rego")
	if err != nil || readErr != nil || !bytes.Equal(got, want) {
		t.Errorf("run go generate ./internal/catalog (%v, %v)", err, readErr)
	}
}
