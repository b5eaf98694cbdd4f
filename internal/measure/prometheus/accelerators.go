package prometheus

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// A dot stands for the punctuation, which is nvidia.com/gpu in Kueue and nvidia_com_gpu in kube-state-metrics.
const acceleratorResources = `resource=~"nvidia.com.(gpu|mig).*|aws.amazon.com.neuron.*"`

var (
	wholeGPU     = regexp.MustCompile(`^nvidia.com.gpu$`)
	migSlice     = regexp.MustCompile(`^nvidia.com.mig.(\d[cg].*gb(.me)?)$`)
	neuronDevice = regexp.MustCompile(`^aws.amazon.com.neuron(device)?$`)
	neuronCore   = regexp.MustCompile(`^aws.amazon.com.neuroncore$`)
)

// No GPU has more compute slices than this, so a slice never counts as more than its share.
const mostMIGSlices = 7

// mostNeuronCores is the most that a known device has, which makes a core of an unknown one count least.
const mostNeuronCores = 8

var neuronCoresByFamily = map[string]float64{"inf1": 4, "inf2": 2, "trn1": 2, "trn1n": 2}

// accelerators is what a pool's instance types have. A pool that names none may have any.
type accelerators struct {
	nvidia, neuron bool
	// gpuShare is below 1 where an instance has part of a GPU, which it shows as a whole one.
	gpuShare    float64
	neuronCores float64
}

func acceleratorsOf(pool usage.Pool) accelerators {
	if len(pool.InstanceTypes) == 0 {
		return accelerators{nvidia: true, neuron: true, gpuShare: 1, neuronCores: mostNeuronCores}
	}
	a := accelerators{gpuShare: 1}
	for instanceType, gpus := range pool.UnitsPerInstance {
		family, _, _ := strings.Cut(instanceType, ".")
		isNeuron := strings.HasPrefix(family, "inf") || strings.HasPrefix(family, "trn")
		if isNeuron {
			a.neuron = true
			a.neuronCores = max(a.neuronCores, cmp.Or(neuronCoresByFamily[family], mostNeuronCores))
		} else {
			a.nvidia = true
			a.gpuShare = min(a.gpuShare, gpus)
		}
	}
	return a
}

// gpusIn gives the GPUs in one of a Kubernetes resource. It is 0 for another pool's, or one of unknown size.
func (a accelerators) gpusIn(resource string) float64 {
	switch {
	case a.nvidia && wholeGPU.MatchString(resource):
		return a.gpuShare
	case a.nvidia && migSlice.MatchString(resource):
		return shareOfProfile(migSlice.FindStringSubmatch(resource)[1])
	case a.neuron && neuronDevice.MatchString(resource):
		return 1
	case a.neuron && neuronCore.MatchString(resource):
		return 1 / a.neuronCores
	}
	return 0
}

// shareOfProfile reads a MIG profile such as 3g.40gb, whose first digit is its compute slices.
// One that cannot be read counts as the smallest.
func shareOfProfile(profile string) float64 {
	computeSlices := 1
	_, _ = fmt.Sscanf(profile, "%1d", &computeSlices)
	return float64(min(computeSlices, mostMIGSlices)) / mostMIGSlices
}
