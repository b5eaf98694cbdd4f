package file

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// gpuPluginID is what some versions of Slurm print in GRES in place of "gpu".
const gpuPluginID = "7696487"

// deviceIndexes is such as (IDX:0-1,3) after an entry of GRES.
var deviceIndexes = regexp.MustCompile(`\([^)]*\)`)

// slurmResource is one entry of a list, such as gres/gpu:h100=8 in TRES or gpu:h100:8 in GRES.
type slurmResource struct {
	name, kind string
	count      float64
}

// resourcesAmount reads each row from the first of some lists that has the unit.
func (r *reading) resourcesAmount(t table, lists []int) (amount, error) {
	requested, partition := t.firstCalled("reqtres"), t.firstCalled("partition")
	count, what := func(resources []slurmResource, row []string) (float64, bool) {
		return r.acceleratorsIn(resources, cellIn(row, requested), cellIn(row, partition))
	}, "the GPUs in "
	switch r.pool.Unit {
	case catalog.Instance:
		return amount{}, errSharedNodes
	case catalog.VCPU:
		count, what = cpusIn, "the CPUs in "
	}
	// Each model's pool reads the same row, so the latest list is kept.
	var latest string
	var resources []slurmResource
	in := func(row []string) (float64, bool, error) {
		for _, column := range lists {
			if row[column] != latest {
				parsed, err := parseResources(row[column])
				if err != nil {
					return 0, false, fmt.Errorf("column %q: %w", t.header[column], err)
				}
				latest, resources = row[column], parsed
			}
			value, found := count(resources, row)
			if found {
				return value, true, usage.CheckValue(value)
			}
		}
		return 0, false, nil
	}
	return amount{name: what + t.list(lists), columns: lists, unit: cmp.Or(r.pool.Unit, catalog.GPU), in: in}, nil
}

// parseResources keeps the entries that can be an amount, and so never gres/gpumem or gres/gpuutil.
func parseResources(list string) ([]slurmResource, error) {
	if strings.Contains(list, "(") {
		list = deviceIndexes.ReplaceAllString(list, "")
	}
	var resources []slurmResource
	for entry := range strings.SplitSeq(strings.ToLower(list), ",") {
		name, count := splitResource(strings.TrimSpace(entry))
		name, kind, _ := strings.Cut(name, ":")
		switch name {
		case gpuPluginID:
			name = "gpu"
		case "gpu", "cpu", "neuron", "neurondevice", "neuroncore":
		default:
			continue
		}
		// sacct writes 2048 as 2K, unless it is given --noconvert.
		digits, inThousands := strings.CutSuffix(count, "k")
		value, isNumber := plainNumber(digits, true)
		if !isNumber {
			return nil, fmt.Errorf("%s has no count that can be read: export it again", strconv.Quote(entry))
		}
		if inThousands {
			value *= 1024
		}
		resources = append(resources, slurmResource{name: name, kind: kind, count: value})
	}
	return resources, nil
}

func splitResource(entry string) (name, count string) {
	entry = strings.TrimPrefix(strings.TrimPrefix(entry, "gres/"), "gres:")
	name, count, isTRES := strings.Cut(entry, "=")
	if isTRES {
		return name, count
	}
	// GRES leaves out a count of one.
	colon := strings.LastIndexByte(entry, ':')
	_, endsInCount := smallCount(entry[colon+1:])
	if colon < 0 || !endsInCount {
		return entry, "1"
	}
	return entry[:colon], entry[colon+1:]
}

func cpusIn(resources []slurmResource, _ []string) (cpus float64, found bool) {
	for _, resource := range resources {
		if resource.name == "cpu" {
			return resource.count, true
		}
	}
	return 0, false
}

// hintedType is the type that a job asked for, or else the model in its partition's name. It may be empty.
func hintedType(requested, partition string) string {
	// A request that cannot be read is only no hint.
	resources, _ := parseResources(requested)
	for _, resource := range resources {
		if resource.name == "gpu" && resource.kind != "" {
			return resource.kind
		}
	}
	return catalog.ModelNamedIn(partition)
}

// acceleratorsIn counts the GPUs of the chosen types, and Neuron devices. It finds nothing in a job that had neither.
func (r *reading) acceleratorsIn(
	resources []slurmResource, requested, partition string,
) (counted float64, found bool) {
	var all, typed, neuronDevices float64
	add := func(kind string, count float64) {
		if count <= 0 {
			return
		}
		found = true
		if gpus := r.gpuTypes.of(kind); gpus.counts {
			counted += count * gpus.share
		}
	}
	for _, resource := range resources {
		switch {
		case resource.name == "gpu" && resource.kind == "":
			all = resource.count
		case resource.name == "gpu":
			typed += resource.count
			add(resource.kind, resource.count)
		case resource.name == "neuroncore":
			neuronDevices = max(neuronDevices, resource.count/r.gpuTypes.neuronCores)
		case resource.name != "cpu":
			neuronDevices = max(neuronDevices, resource.count)
		}
	}
	// The entry with no type is the sum of the typed ones, and of any whose type the site does not track.
	restType := ""
	if all > 0 && typed == 0 {
		restType = hintedType(requested, partition)
	}
	add(restType, all-typed)
	add(catalog.Neuron, neuronDevices)
	return counted, found
}
