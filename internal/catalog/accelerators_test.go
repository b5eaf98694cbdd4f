package catalog_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

func TestNamesThatClustersGiveTheirGPUs(t *testing.T) {
	for name, want := range map[string]struct {
		instanceType string
		sevenths     float64
	}{
		"NVIDIA H100 80GB HBM3":       {"p5.48xlarge", 7},
		"nvidia_h200":                 {"ml.p5en.48xlarge", 7},
		"NVIDIA A100-SXM4-40GB":       {"p4d.24xlarge", 7},
		"nvidia_a100_3g.40gb":         {"p4de.24xlarge", 3},
		"a100_1c.3g.20gb":             {"p4d.24xlarge", 1},
		"h100-mig":                    {"p5.48xlarge", 1},
		"NVIDIA A10G":                 {"g5.xlarge", 7},
		"Tesla T4":                    {"g4dn.xlarge", 7},
		"NVIDIA T4G":                  {"g5g.xlarge", 7},
		"nvidia-l4":                   {"g6.xlarge", 7},
		"L40S":                        {"g6e.xlarge", 7},
		"volta":                       {"p3.16xlarge", 7},
		"NVIDIA GB200":                {"p6e-gb200.36xlarge", 7},
		"NVIDIA RTX PRO 6000 Server":  {"g7e.12xlarge", 7},
		"neuron":                      {"trn2.48xlarge", 7},
		"a name that has no model in": {"m5.large", 7},
	} {
		if got := catalog.ModelNamedIn(name); got != catalog.ModelOf(want.instanceType) {
			t.Errorf("%q names %q, and %s has %q", name, got, want.instanceType, catalog.ModelOf(want.instanceType))
		}
		if got := catalog.ShareOfGPU(name); got != want.sevenths/7 {
			t.Errorf("%q is %v of a GPU, want %v sevenths", name, got, want.sevenths)
		}
	}
}

func TestEveryTypeWithGPUsHasAModel(t *testing.T) {
	for instanceType, shape := range catalog.Shapes() {
		if shape.GPUs > 0 && catalog.ModelOf(instanceType) == "" {
			t.Errorf("%s has GPUs: add its family to modelOfFamily", instanceType)
		}
	}
}
