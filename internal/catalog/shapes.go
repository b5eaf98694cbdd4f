// Package catalog holds what Go and Rego must agree on: instance shapes, regions, booking limits, the term rule and
// the names of the sources of usage. It generates its Rego twin.
package catalog

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
)

// Unit is what a usage figure counts.
type Unit string

// The units of a floor.
const (
	GPU      Unit = "gpu"
	Instance Unit = "instance"
	VCPU     Unit = "vcpu"
	// HourlySpend is dollars an hour at On-Demand prices, of the usage that a Savings Plan could cover.
	HourlySpend Unit = "hourly_spend"
)

// Shape is the size of one instance.
type Shape struct {
	VCPUs int
	// GPUs is a fraction for a share of one GPU, and counts Neuron devices on Trainium and Inferentia.
	GPUs float64
}

// Units is the size of one instance in a unit. It is 0 where the type has none, or the unit is unknown.
func (s Shape) Units(unit Unit) float64 {
	switch unit {
	case GPU:
		return s.GPUs
	case VCPU:
		return float64(s.VCPUs)
	case Instance:
		return 1
	}
	return 0
}

//go:embed shapes.csv
var shapesCSV string

var shapes = sync.OnceValue(func() map[string]Shape {
	reader := csv.NewReader(strings.NewReader(shapesCSV))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	all := make(map[string]Shape, len(rows))
	for _, row := range rows {
		vcpus, vcpuErr := strconv.Atoi(row[1])
		gpus, gpuErr := strconv.ParseFloat(row[2], 64)
		err = errors.Join(err, vcpuErr, gpuErr)
		all[row[0]] = Shape{VCPUs: vcpus, GPUs: gpus}
	}
	if err != nil {
		panic(fmt.Sprintf("shapes.csv: %v", err))
	}
	return all
})

// Lookup returns the shape of an instance type.
func Lookup(instanceType string) (Shape, bool) {
	shape, ok := shapes()[instanceType]
	return shape, ok
}

// Shapes returns every shape by instance type.
func Shapes() map[string]Shape { return maps.Clone(shapes()) }

// UltraServer is a set of interconnected instances that is sold whole.
type UltraServer struct {
	InstanceType string
	Instances    int
}

// UltraServers lists the UltraServer types. The name ends in the number of GPUs.
var UltraServers = map[string]UltraServer{
	"u-p6e-gb200x36": {InstanceType: "p6e-gb200.36xlarge", Instances: 9},
	"u-p6e-gb200x72": {InstanceType: "p6e-gb200.36xlarge", Instances: 18},
}
