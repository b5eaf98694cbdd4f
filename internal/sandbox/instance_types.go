package sandbox

import (
	"maps"
	"slices"
)

// madeUpTypes are in no catalog, so that a client has to ask about them.
var madeUpTypes = map[string]instanceTypeXML{
	"p99.48xlarge":   {GPU: &gpuXML{Count: 8, Logical: 8, Partition: 1}},
	"g99f.large":     {GPU: &gpuXML{Logical: 1, Partition: 0.125}},
	"trn99.32xlarge": {Neuron: new(16)},
}

// offeredTypes are what a listing of all types shows.
var offeredTypes = map[string]instanceTypeXML{
	"m4.xlarge": {MiB: 16384, Architecture: "x86_64"}, "m7i.xlarge": {MiB: 16384, Architecture: "x86_64", Current: true},
	"m7g.xlarge": {MiB: 16384, Architecture: "arm64", Current: true}, "c7i.xlarge": {MiB: 8192, Architecture: "x86_64", Current: true},
}

type instanceTypeXML struct {
	Name         string  `xml:"instanceType"`
	VCPUs        int     `xml:"vCpuInfo>defaultVCpus"`
	MiB          int     `xml:"memoryInfo>sizeInMiB"`
	Architecture string  `xml:"processorInfo>supportedArchitectures>item"`
	Current      bool    `xml:"currentGeneration"`
	GPU          *gpuXML `xml:"gpuInfo>gpus>item"`
	Neuron       *int    `xml:"neuronInfo>neuronDevices>item>count"`
}

type gpuXML struct {
	Count     int     `xml:"count"`
	Logical   int     `xml:"logicalGpuCount"`
	Partition float64 `xml:"gpuPartitionSize"`
}

func describeInstanceTypes(s *Sandbox, c *call) error {
	var listed []instanceTypeXML
	names := c.list("InstanceType")
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(offeredTypes))
	}
	for _, name := range names {
		found, known := madeUpTypes[name]
		if !known {
			found, known = offeredTypes[name]
		}
		// hashicorp/aws asks about the type of each instance that it reads.
		if !known && !s.launchedTypes[name] {
			return invalid("InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
		}
		found.Name, found.VCPUs = name, vcpus(name)
		listed = append(listed, found)
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Types []instanceTypeXML `xml:"instanceTypeSet>item"`
		Next  string            `xml:"nextToken,omitempty"`
	}{listed, next})
}
