package usage

import (
	"regexp"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// A dot stands for the punctuation, which is nvidia.com/gpu in Kueue and nvidia_com_gpu in kube-state-metrics.
var (
	wholeGPU     = regexp.MustCompile(`^nvidia.com.gpu$`)
	migSlice     = regexp.MustCompile(`^nvidia.com.mig.(\d[cg].*gb(.me)?)$`)
	neuronDevice = regexp.MustCompile(`^aws.amazon.com.neuron(device)?$`)
	neuronCore   = regexp.MustCompile(`^aws.amazon.com.neuroncore$`)
)

// Accelerators is what a pool's instance types have. A pool with no type of known size may have any.
type Accelerators struct {
	NVIDIA, Neuron bool
	// GPUShare is below 1 where an instance has part of a GPU, which it shows as a whole one.
	GPUShare    float64
	NeuronCores float64
}

// Accelerators is for a pool whose unit is the GPU.
func (p Pool) Accelerators() Accelerators {
	namesNone := len(p.UnitsPerInstance) == 0
	a := Accelerators{NVIDIA: namesNone, Neuron: namesNone, GPUShare: 1}
	var withNeuron []string
	for instanceType, gpus := range p.UnitsPerInstance {
		if catalog.ModelOf(instanceType) == catalog.Neuron {
			a.Neuron = true
			withNeuron = append(withNeuron, instanceType)
		} else {
			a.NVIDIA = true
			a.GPUShare = min(a.GPUShare, gpus)
		}
	}
	a.NeuronCores = catalog.NeuronCoresInADevice(withNeuron)
	return a
}

// GPUsIn gives the GPUs in one of a Kubernetes resource. It is 0 for another pool's, or one of unknown size.
func (a Accelerators) GPUsIn(resource string) float64 {
	switch {
	case a.NVIDIA && wholeGPU.MatchString(resource):
		return a.GPUShare
	case a.NVIDIA && migSlice.MatchString(resource):
		return catalog.ShareOfProfile(migSlice.FindStringSubmatch(resource)[1])
	case a.Neuron && neuronDevice.MatchString(resource):
		return 1
	case a.Neuron && neuronCore.MatchString(resource):
		return 1 / a.NeuronCores
	}
	return 0
}
