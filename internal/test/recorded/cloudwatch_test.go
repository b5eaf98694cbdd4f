package recorded_test

import (
	"maps"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func TestACloudWatchPoint(t *testing.T) {
	reply := custodian(t, "bedrock_inference_profile_token_metrics__monitoring.GetMetricData_1")
	recorded := reply["MetricDataResults"].([]any)[0].(object)
	// A result has the ID that its caller chose. The product asks for three statistics of each series.
	var results []any
	for _, id := range []string{"s0_0", "s0_1", "s0_2"} {
		result := maps.Clone(recorded)
		result["Id"] = id
		results = append(results, result)
	}
	reply["MetricDataResults"] = results

	access := replay(t, replies{"/GetMetricData": asCBOR(reply)}).Access()
	end := time.Date(2026, time.July, 21, 15, 0, 0, 0, time.UTC)
	access.Clock.Now = func() time.Time { return end.Add(time.Hour) }
	spec := cloudwatch.Spec{Namespace: "AWS/Bedrock", MetricName: "InputTokenCount"}
	series := must(spec.Read(t.Context(), access, usage.Pool{Region: "us-east-1"}, usage.Window{Days: 1, End: end}))(t)
	equal(t, "start", stamp(series.Start), "2026-07-21T14:00:00Z")
	equal(t, "hours", series.Hours, []usage.Hour{{Min: 15, Mean: 15, Present: true}})
}
