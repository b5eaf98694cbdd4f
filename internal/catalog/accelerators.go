package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Neuron is the model of every Trainium and Inferentia device.
const Neuron = "neuron"

// modelOfFamily has each model as ModelNamedIn spells it.
var modelOfFamily = map[string]string{
	"p2": "k80", "p3": "v100", "p3dn": "v100", "p4d": "a100", "p4de": "a100",
	"p5": "h100", "p5e": "h200", "p5en": "h200", "p6-b200": "b200", "p6-b300": "b300", "p6e-gb200": "gb200",
	"g3": "m60", "g3s": "m60", "g4dn": "t4", "g4ad": "v520", "g5": "a10", "g5g": "t4g",
	"g6": "l4", "g6f": "l4", "gr6": "l4", "gr6f": "l4", "g6e": "l40s", "g7e": "rtxpro6000",
	"dl1": "gaudi",
}

// modelName finds a model in such as "NVIDIA H100 80GB HBM3", "tesla_t4" and "rtx-2080ti".
var modelName = regexp.MustCompile(`(?:^|[^a-z]|nvidia|tesla)(` +
	`[gr]tx[ _-]?(?:pro|a)?[ _-]?\d+|mi\d{2,3}|g[bh][23]00|[abhpv]100|[bh][23]00|[ah]800|a[2-6]000|` +
	`l40s|t4g|a10|a16|[al]40|a30|[hl]20|l4|t4|p40|k[248]0|m[46]0|v520|titan|neuron|` +
	`[1-5]0[5-9]0|gaudi[23]?|kepler|pascal|volta|turing|quadro|geforce)(?:$|\D)`)

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// migProfile captures such as 3g.40gb or 1c.3g.40gb, however an exporter has spelt the point, or a bare "mig".
var migProfile = regexp.MustCompile(`(?:^|[^a-z0-9])((?:\dc[._])?\dg[._]?\d+gb|mig$)`)

// slicesInAGPU is right for every MIG model that EC2 has. One with fewer slices is counted low.
const slicesInAGPU = 7

func family(instanceType string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(instanceType, SageMakerPrefix), ".")
	return name
}

// SageMakerPrefix starts the name of an instance type that SageMaker runs, as in ml.p5.48xlarge.
const SageMakerPrefix = "ml."

// ModelOf is the GPU model of an instance type, such as h100. It is empty if that is not known.
func ModelOf(instanceType string) string {
	name := family(instanceType)
	if strings.HasPrefix(name, "inf") || strings.HasPrefix(name, "trn") {
		return Neuron
	}
	return modelOfFamily[name]
}

// TypesWithModel lists the instance types whose GPUs are of a model, in order.
func TypesWithModel(model string) []string {
	var types []string
	for instanceType := range shapes() {
		if ModelOf(instanceType) == model {
			types = append(types, instanceType)
		}
	}
	slices.Sort(types)
	return types
}

// ModelNamedIn is the GPU model that a cluster's own name for a GPU mentions, or empty.
func ModelNamedIn(name string) string {
	match := modelName.FindStringSubmatch(strings.ToLower(name))
	if match == nil {
		return ""
	}
	// The Volta generation has one model.
	return strings.Replace(separators.Replace(match[1]), "volta", "v100", 1)
}

// ShareOfGPU is the part of a GPU that a name's MIG profile stands for. It is 1 for a name with no profile.
func ShareOfGPU(name string) float64 {
	match := migProfile.FindStringSubmatch(strings.ToLower(name))
	if match == nil {
		return 1
	}
	return ShareOfProfile(match[1])
}

// ShareOfProfile reads a MIG profile such as 3g.40gb, whose first digit is its compute slices.
// One that cannot be read counts as the smallest.
func ShareOfProfile(profile string) float64 {
	computeSlices := 1
	_, _ = fmt.Sscanf(profile, "%1d", &computeSlices)
	return float64(min(computeSlices, slicesInAGPU)) / slicesInAGPU
}

// NeuronCoresInADevice is the most that a device of these instance types has, so that a count from it errs low.
func NeuronCoresInADevice(instanceTypes []string) float64 {
	const mostOfAnyType = 8
	coresOfFamily := map[string]float64{"trn1": 2, "trn1n": 2, "inf2": 2, "inf1": 4}
	most := 0.0
	for _, instanceType := range instanceTypes {
		cores, known := coresOfFamily[family(instanceType)]
		if !known {
			return mostOfAnyType
		}
		most = max(most, cores)
	}
	if most == 0 {
		return mostOfAnyType
	}
	return most
}
