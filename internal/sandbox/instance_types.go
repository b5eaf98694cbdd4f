package sandbox

// madeUpTypes are in no catalog, so that a client has to ask about them.
var madeUpTypes = map[string]instanceTypeXML{
	"p99.48xlarge":   {GPU: &gpuXML{Count: 8, Logical: 8, Partition: 1}},
	"g99f.large":     {GPU: &gpuXML{Logical: 1, Partition: 0.125}},
	"trn99.32xlarge": {Neuron: new(16)},
}

type instanceTypeXML struct {
	Name   string  `xml:"instanceType"`
	VCPUs  int     `xml:"vCpuInfo>defaultVCpus"`
	GPU    *gpuXML `xml:"gpuInfo>gpus>item"`
	Neuron *int    `xml:"neuronInfo>neuronDevices>item>count"`
}

type gpuXML struct {
	Count     int     `xml:"count"`
	Logical   int     `xml:"logicalGpuCount"`
	Partition float64 `xml:"gpuPartitionSize"`
}

func describeInstanceTypes(_ *Sandbox, c *call) error {
	var listed []instanceTypeXML
	for _, name := range c.list("InstanceType") {
		found, known := madeUpTypes[name]
		if !known {
			return invalid("InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
		}
		found.Name, found.VCPUs = name, vcpus(name)
		listed = append(listed, found)
	}
	return replyXML(c, struct {
		Types []instanceTypeXML `xml:"instanceTypeSet>item"`
	}{listed})
}
