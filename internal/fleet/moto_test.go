package fleet_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// moto has no reservations, prices or advisors, so those calls go to the sandbox.
func TestAgainstMoto(t *testing.T) {
	moto, cloud, ctx := testenv.Moto(t), testenv.Staged(t, "troubled"), t.Context()
	compute := ec2.NewFromConfig(moto)
	volume := must(compute.CreateVolume(ctx, &ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), Size: new(int32(100)), VolumeType: "gp2"}))
	image := must(compute.DescribeImages(ctx, nil)).Images[0].ImageId
	template := must(compute.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new("a"), LaunchTemplateData: &types.RequestLaunchTemplateData{InstanceType: "m3.xlarge", ImageId: image},
	}))
	must(autoscaling.NewFromConfig(moto).CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: new("team's serving"), MinSize: new(int32(1)), MaxSize: new(int32(1)), AvailabilityZones: []string{"us-east-1a"},
		LaunchTemplate: &scaling.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplate.LaunchTemplateId, Version: new("1")},
	}))
	access := cloud.Access()
	access.Config = func(_ context.Context, service awsconfig.Service, _ string) (aws.Config, error) {
		cfg := cloud.Config(testenv.Production)
		if slices.Contains([]awsconfig.Service{awsconfig.EC2, awsconfig.AutoScaling, awsconfig.ServiceQuotas}, service) {
			cfg.HTTPClient = splitClient{moto: *moto.BaseEndpoint}
		}
		return cfg, nil
	}
	report := must(fleet.Audit(ctx, access, fleet.AuditSpec{
		Account: testenv.Production, Regions: []string{"us-east-1"}, Quotas: []quota.Spec{{ServiceCode: "vpc", QuotaCode: "L-F678F1CE"}},
	}))
	found, gaps := gathered(report)
	if !slices.ContainsFunc(found["unattached_volume"], func(f survey.Finding) bool { return f.Resource == *volume.VolumeId && f.Cost() == 10 }) {
		t.Errorf("got %+v, with the gaps %v", found["unattached_volume"], gaps)
	}
	if old := found["previous_generation"]; len(old) != 1 || !strings.Contains(old[0].Remedy, "Graviton, try m7g.xlarge") {
		t.Errorf("got %+v", old)
	}
	// The group in moto launches another type, so only the failure that names this one counts.
	if failures := found["launch_failures"]; len(failures) != 1 || !strings.Contains(failures[0].Message, "(1 in 24 hours)") {
		t.Errorf("got %+v, with the gaps %v", failures, gaps)
	}
	if vpcs := report.Regions[0].Quota.Quotas[0]; aws.ToFloat64(vpcs.Limit) != 5 || vpcs.QuotaName != "VPCs per Region" {
		t.Errorf("got %+v, with the gaps %v", vpcs, gaps)
	}
}

// splitClient sends moto the calls that it implements.
type splitClient struct{ moto string }

var inMoto = regexp.MustCompile(`Action=Describe(Volumes|Instances|InstanceTypes|LaunchTemplateVersions|AutoScalingGroups)\b|"ServiceCode":"vpc"`)

func (c splitClient) Do(request *http.Request) (*http.Response, error) {
	body := must(io.ReadAll(request.Body))
	if request.Body = io.NopCloser(bytes.NewReader(body)); inMoto.Match(body) {
		request.URL = must(url.Parse(c.moto))
		request.Host = request.URL.Host
	}
	return http.DefaultClient.Do(request)
}
