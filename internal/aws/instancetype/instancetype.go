// Package instancetype finds the size of an instance type, even one that is newer than the catalog.
package instancetype

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// Shape asks EC2 only about a type that the catalog lacks.
func Shape(ctx context.Context, access awsconfig.Access, region, instanceType string) (catalog.Shape, error) {
	if shape, known := catalog.Lookup(instanceType); known {
		return shape, nil
	}
	info, err := describeType(ctx, access, region, instanceType)
	if err != nil {
		return catalog.Shape{}, fmt.Errorf("the instance type %q is not in the catalog, and could not be looked up in EC2 (%w)", instanceType, awsconfig.Brief(err))
	}
	shape := catalog.Shape{VCPUs: int(aws.ToInt32(info.VCpuInfo.DefaultVCpus))}
	if info.GpuInfo != nil {
		for _, gpu := range info.GpuInfo.Gpus {
			// A type with a share of one GPU has a count of 0, and gives the share apart.
			share := aws.ToFloat64(gpu.GpuPartitionSize)
			if share == 0 {
				share = 1
			}
			shape.GPUs += float64(max(aws.ToInt32(gpu.Count), aws.ToInt32(gpu.LogicalGpuCount))) * share
		}
	}
	if info.NeuronInfo != nil {
		for _, device := range info.NeuronInfo.NeuronDevices {
			shape.GPUs += float64(aws.ToInt32(device.Count))
		}
	}
	return shape, nil
}

func describeType(ctx context.Context, access awsconfig.Access, region, instanceType string) (info types.InstanceTypeInfo, err error) {
	if region == "" {
		return info, awsconfig.ErrNoRegion
	}
	cfg, err := access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return info, err
	}
	reply, err := ec2.NewFromConfig(cfg).DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(instanceType)}})
	if err != nil {
		return info, err
	}
	if len(reply.InstanceTypes) != 1 || reply.InstanceTypes[0].VCpuInfo == nil {
		return info, errors.New("it is not offered in " + region)
	}
	return reply.InstanceTypes[0], nil
}
