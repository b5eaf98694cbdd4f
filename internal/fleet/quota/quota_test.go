package quota_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func check(t *testing.T, cloud *testenv.Cloud, spec quota.Spec) (quota.Report, error) {
	return quota.Check(t.Context(), survey.Open(t.Context(), cloud.Access(), testenv.Production, "us-east-1"), spec)
}

func TestEachKindOfQuota(t *testing.T) {
	cloud := testenv.Staged(t, "troubled")
	cloud.Publish(sandbox.Metric{
		Namespace: "AWS/Usage", Name: "CallCount", Dimensions: map[string]string{"Resource": "Decrypt"}, Samples: [][2]float64{{float64(cloud.Now().Unix() - 600), 5400}},
	})
	show := func(value *float64) string {
		if value == nil {
			return "?"
		}
		return fmt.Sprint(*value)
	}
	for spec, want := range map[quota.Spec]string{
		// The block is left out, and the idle and borrowed slots are not.
		{InstanceType: "p4d.24xlarge"}:                                                    "768 of 768 applied low_headroom",
		{QuotaCode: "L-DB2E81BA"}:                                                         "120 of 768 applied",
		{InstanceType: "trn2.48xlarge"}:                                                   "0 of 0 default low_headroom",
		{ServiceCode: "ebs", QuotaCode: "L-7A658B76"}:                                     "2 of 50 default repeated_requests",
		{ServiceCode: "kms", QuotaName: "decrypt request rate "}:                          "90 of 100 default low_headroom",
		{QuotaCode: "L-SANDBOX3"}:                                                         "? of 10000 default gap",
		{ServiceCode: "bedrock", QuotaCode: "L-SANDBOX1", ModelID: "us.example.model-v1"}: "390000 of 400000 applied idle_profile low_headroom",
		{ServiceCode: "bedrock", QuotaCode: "L-SANDBOX2", ModelID: "global.typo"}:         "? of 0 applied gap",
	} {
		report, err := check(t, cloud, spec)
		got := fmt.Sprintf("%s of %s %s%s", show(report.Used), show(report.Limit), report.LimitSource, strings.Repeat(" gap", len(report.Gaps)))
		for _, found := range report.Findings {
			got += " " + found.Kind
		}
		if err != nil || got != want {
			t.Errorf("%+v: got %s (%v), want %s", spec, got, err, want)
		}
	}
}

func TestAQuotaThatDoesNotExistIsAnError(t *testing.T) {
	for spec, want := range map[quota.Spec]string{{QuotaCode: "L-0"}: "list-aws-default-service-quotas", {InstanceType: "mac2.metal"}: "no quota of on-demand vCPUs"} {
		if _, err := check(t, testenv.NewCloud(t, 1), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", spec, err)
		}
	}
}

func TestHeadroomIsWhatTheSandboxAccepts(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		cloud := testenv.NewCloud(t, 1)
		defer cloud.Close()
		cloud.Behave(func(b *sandbox.Behavior) { b.VCPUQuota = rapid.IntRange(1, 600).Draw(r, "quota") })
		client := ec2.NewFromConfig(cloud.Config(testenv.Production))
		for range 4 {
			instanceType, count := rapid.SampledFrom([]string{"g5.xlarge", "g6.12xlarge"}).Draw(r, "type"), rapid.Int32Range(1, 8).Draw(r, "count")
			report, _ := check(t, cloud, quota.Spec{InstanceType: instanceType})
			made, err := client.CreateCapacityReservation(t.Context(), &ec2.CreateCapacityReservationInput{
				InstanceType: &instanceType, InstanceCount: &count, InstancePlatform: types.CapacityReservationInstancePlatformLinuxUnix, AvailabilityZone: new("us-east-1a"),
			})
			if refused := awsconfig.Classify(awsconfig.Code(err)) == awsconfig.Quota; refused != (int64(count) > *report.HeadroomInstances) {
				r.Fatalf("%d with room for %d: %v", count, *report.HeadroomInstances, err)
			}
			if err == nil {
				cloud.Occupy(*made.CapacityReservation.CapacityReservationId, rapid.IntRange(0, 8).Draw(r, "used"))
			}
		}
	})
}
