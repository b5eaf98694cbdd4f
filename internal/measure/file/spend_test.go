package file_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func TestSpend(t *testing.T) {
	const (
		columns = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type"
		cur     = columns + ",line_item_usage_amount,line_item_resource_id,line_item_product_code," +
			"line_item_unblended_cost,pricing_public_on_demand_cost,line_item_currency_code\n"
		p5      = "@1,@2,Usage,BoxUsage:p5.48xlarge,"
		covered = "@1,@2,SavingsPlanCoveredUsage,BoxUsage:p5.48xlarge,"
	)
	for _, test := range []struct{ name, content, want string }{
		{"an hour that a plan covers in part", cur + p5 + "0.5,i-1,,20,20,USD\n" + covered + "0.5,i-1,,20,20,USD\n", "[40]"},
		{"an hour restated as covered", cur + p5 + "1,i-1,,40,40,USD\n" + covered + "1,i-1,,40,40,USD\n", "[40]"},
		{"a negotiated price", cur + p5 + "1,i-1,,36,40,USD\n", "[36]"},
		{"a free line before the instance's own", cur + p5 + "1,i-1,,0,0,USD\n" + p5 + "1,i-1,,40,0,USD\n", "[40]"},
		{"EMR's fee", cur + p5 + "1,i-1,AmazonEC2,40,40,USD\n" + p5 + "1,j-1,ElasticMapReduce,9,9,USD\n", "[40]"},
		{"a refund", cur + p5 + "1,i-1,,40,40,USD\n" + p5 + "1,i-2,,-40,40,USD\n", "[40]"},
		{"SageMaker", cur + p5 + "1,i-1,,40,40,USD\n@1,@2,Usage,USE1-Train:ml.p5.48xlarge,1,,,60,60,USD\n", "[40]"},
		{"only a Capacity Block", cur + p5 + "1,i-1,,0,40,USD\n", "1 line with no cost"},
		{"another currency", cur + p5 + "1,i-1,,40,40,CNY\n", "is in USD"},
		{"a bill with no costs", columns + ",line_item_usage_amount\n" + p5 + "1\n", "lacks the column line_item_unblended_cost"},
		{"a bill with no amounts", columns + ",line_item_unblended_cost\n" + p5 + "1\n", "lacks the column line_item_usage_amount"},

		{"dollars", "time,gpus,cost\n@1,8,\"$1,200.50\"\n@2,8,$90\n", "[1200.5 90]"},
		{"rows of an hour", "start,end,usd\n@1,@2,5\n@2,@3,6\n", "[5 6]"},
		{"a job's rate", "start,end,cost_per_hour\n@1,@3,5\n", "[5 5]"},
		{"a job's total", "start,end,cost\n@1,@3,5\n", "may be its total"},
		{"two prices", "time,list_cost,net_cost\n@1,8,7\n", "set value_column"},
		{"a cost center", "time,cost_center,spend\n@1,4100,7\n", "[7]"},
		{"GPUs", "time,gpus\n@1,8\n", "set unit to gpu"},
		{"euros", "time,cost_eur\n@1,8\n", "another currency"},
		{"a column of currencies", "time,cost,currency\n@1,8,EUR\n", "is in USD"},
		{"a running total", "time,cumulative_cost\n@1,8\n", "another currency, period"},
		{"Spot beside On-Demand", "time,market,cost\n@1,Spot,8\n@1,On-Demand,9\n", "no Savings Plan covers"},
		{"Slurm", "JobID|Start|End|AllocTRES\n1|@1|@3|gres/gpu=8\n", "what a job cost"},
		{"a saved answer", `{"status":"success","data":{"resultType":"matrix"}}`, "from the bill"},
	} {
		series, err := read(t, expand(test.content), file.Spec{}, usage.Pool{Unit: "hourly_spend"})
		if got := fmt.Sprint(minimums(series), err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestOtherChargesByTheInstanceHourAreNoInstances(t *testing.T) {
	pool := usage.Pool{
		Unit: "instance", Region: "us-east-1",
		InstanceTypes: []string{"c6a.4xlarge"}, UnitsPerInstance: map[string]float64{"c6a.4xlarge": 1},
	}
	for name, content := range map[string]string{
		"EMR": "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
			"line_item_usage_amount,line_item_product_code,line_item_resource_id\n" +
			"@1,@2,Usage,BoxUsage:c6a.4xlarge,0.25,AmazonEC2,i-1\n@1,@2,Usage,BoxUsage:c6a.4xlarge,0.25,ElasticMapReduce,j-1\n",
		"EBS optimization": "ChargePeriodStart,ChargePeriodEnd,ChargeCategory,RegionId,ResourceId,ConsumedUnit," +
			"ConsumedQuantity,ChargeDescription\n@1,@2,Usage,us-east-1,i-1,Hours,0.25,On Demand Linux c6a.4xlarge\n" +
			"@1,@2,Usage,us-east-1,i-1,Hours,0.25,for 4245 Mbps per c6a.4xlarge instance-hour\n",
	} {
		series, err := read(t, expand(content), file.Spec{}, pool)
		if got := fmt.Sprint(minimums(series), err); got != "[0.25] <nil>" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestABillShowsWhatSavingsPlansCover(t *testing.T) {
	const (
		cur = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
			"line_item_usage_amount,line_item_resource_id,line_item_unblended_cost\n"
		onDemand = "@1,@2,Usage,BoxUsage:p5.48xlarge,1,i-1,40\n"
		covered  = "@1,@2,SavingsPlanCoveredUsage,BoxUsage:p5.48xlarge,1,i-1,40\n"
	)
	for content, want := range map[string]float64{
		onDemand:           0,
		covered + covered:  40,
		onDemand + covered: 40,
		onDemand + "@1,@2,SavingsPlanCoveredUsage,BoxUsage:p5.48xlarge,0.5,i-2,20\n": 20,
	} {
		series, err := read(t, expand(cur+content), file.Spec{}, usage.Pool{Unit: "hourly_spend"})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := usage.History{Hours: series.Hours}.Encode()
		stored, err := usage.DecodeHistory(text)
		if err != nil || stored.Covered() != want {
			t.Errorf("%s: covers %v, and not %v: %v", content, stored.Covered(), want, err)
		}
	}
}
