package file_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// checkAloneAndAmongAll reads the GPUs of p5.48xlarge in us-east-1 both ways, and wants the same pieces in each.
func checkAloneAndAmongAll(t *testing.T, content string, where map[string][]string, want ...string) {
	t.Helper()
	spec := fleetFiles{"all/usage": expand(content)}.savedIn(t, t.TempDir())
	spec.Where = where
	describe := func(series usage.Series) string { return fmt.Sprint(minimums(series), series.Caveats) }

	series, err := spec.Read(t.Context(), awsconfig.Access{}, h100s, testWindow)
	alone := fmt.Sprint(describe(series), err)
	within := usage.Pool{Unit: catalog.GPU, Region: "us-east-1"}
	pools, err := spec.ReadPools(t.Context(), awsconfig.Access{}, within, testWindow)
	amongAll := fmt.Sprint(err)
	for _, pool := range pools.Each {
		if pool.InstanceType == "p5.48xlarge" {
			amongAll += describe(pool.Series)
		}
	}
	for _, piece := range want {
		if !strings.Contains(alone, piece) || !strings.Contains(amongAll, piece) {
			t.Errorf("%.200s\nalone: %s\namong all: %s\nwant %q in both", content, alone, amongAll, piece)
		}
	}
}

// labelled has 8 GPUs under one value of a column and 16 under another, as samples and as jobs.
func labelled(column, ofEight, ofSixteen string) []string {
	var contents []string
	for times, cells := range map[string]string{"time": "@1", "start,end": "@1,@2"} {
		contents = append(contents, fmt.Sprintf(
			"%s,instance_type,%s,gpus\n%[3]s,p5.48xlarge,%[4]s,8\n%[3]s,p5.48xlarge,%[5]s,16\n",
			times, column, cells, ofEight, ofSixteen))
	}
	return contents
}

func TestSpotAndLinesThatAreNoUsageAreLeftOut(t *testing.T) {
	for _, test := range [][4]string{
		{"capacity_type", "on-demand", "spot", "are Spot"},
		{"label_karpenter_sh_capacity_type", "reserved", "SPOT", "are Spot"},
		{"purchase_option", "On Demand Instances", "Spot Instances", "are Spot"},
		{"InstanceLifecycle", "", "spot", "are Spot"},
		{"pricing_term", "OnDemand", "Spot", "are Spot"},
		{"is_spot", "false", "True", "are Spot"},
		{"spot", "0", "1", "are Spot"},
		{"kind", "normal", "spot", "are Spot"},
		{"nodepool", "on-demand", "gpu-spot", "are Spot"},
		{"on_demand", "yes", "no", "are not On-Demand"},
		{"line_item_line_item_type", "SavingsPlanCoveredUsage", "SavingsPlanNegation", "are no usage"},
		{"lineItem/LineItemType", "DiscountedUsage", "Usag", "are no usage"},
		{"charge_type", "Usage", "EdpDiscount", "are no usage"},
		{"x", "Savings Plan Covered Usage", "Savings Plan Negation", "are no usage"},
		{"line_item_product_code", "AmazonEC2", "ElasticMapReduce", "are EMR's fee"},
	} {
		column, kept, leftOut, reason := test[0], test[1], test[2], test[3]
		for _, content := range labelled(column, kept, leftOut) {
			checkAloneAndAmongAll(t, content, nil, "[8]", fmt.Sprintf("%s by %q are left out (1 row)", reason, column))
			checkAloneAndAmongAll(t, content, map[string][]string{column: {leftOut}}, "[16]")
		}
	}
	for _, content := range labelled("market", "spot", "spot") {
		checkAloneAndAmongAll(t, content, nil, `the rows are Spot by "market"`, "where")
	}
	for _, content := range labelled("queue", "batch", "spot") {
		checkAloneAndAmongAll(t, content, nil, "[24]", `"queue" mention Spot`)
	}
	for _, content := range labelled("capacity_type", "non-spot", "reserved") {
		checkAloneAndAmongAll(t, content, nil, "[24]")
	}
	late := "time,instance_type,lifecycle,gpus\n" + strings.Repeat("@1,p5.48xlarge,normal,8\n", 6000)
	checkAloneAndAmongAll(t, late+"@1,p5.48xlarge,spot,16\n@2,p5.48xlarge,spot,16\n", nil, "[8 0]", "(2 rows)")
}

func TestAFolderOfSpotIsLeftOut(t *testing.T) {
	root := t.TempDir()
	for folder, row := range map[string]string{"capacity_type=on-demand": "@1,a,8\n", "capacity_type=spot": "@1,b,16\n"} {
		if err := os.Mkdir(filepath.Join(root, folder), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, folder, "u.csv"), []byte(expand("time,node,gpus\n"+row)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	series, err := file.Spec{Path: root + "/*/u.csv"}.Read(t.Context(), awsconfig.Access{}, h100s, testWindow)
	if got := fmt.Sprint(minimums(series)); err != nil || got != "[8]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRegionsAreToldApartHoweverTheyAreWritten(t *testing.T) {
	for _, test := range [][3]string{
		{"location", "US East (N. Virginia)", "US West (Oregon)"},
		{"Region", "US East (N. Virginia)", "EU (Ireland)"},
		{"site", "us-east-1", "us-west-2"},
		{"az_id", "use1-az1", "usw2-az1"},
		{"az_id", "use1-az6", "use1-atl2-az1"},
		{"placement", "USE1-AZ2", "apse2-az1"},
		{"location", "us-east-1a", "us-west-2a"},
		{"region,az_id", "us-east-1,", "us-east-1,use1-atl2-az1"},
	} {
		for _, content := range labelled(test[0], test[1], test[2]) {
			checkAloneAndAmongAll(t, content, nil, "[8]")
		}
	}
	for _, content := range labelled("location", "US West (Oregon)", "EU (Ireland)") {
		checkAloneAndAmongAll(t, content, nil, "no row has")
		checkAloneAndAmongAll(t, content, map[string][]string{"location": {"EU (Ireland)"}}, "[16]")
	}
	checkAloneAndAmongAll(t, labelled("region,bucket", "us-east-1,us-east-1", "us-east-1,us-west-2")[0], nil, "[24]")
	checkAloneAndAmongAll(t, labelled("cluster", "prod-us-east-1", "prod-us-west-2")[0], nil, "several regions")
	for _, content := range []string{
		labelled("location", "US East (N. Virginia)", "US West (Oregon)")[0], labelled("az_id", "use1-az1", "usw2-az1")[0],
	} {
		got := poolsOf(t, content, usage.Pool{}, nil)
		if !strings.HasPrefix(got, "us-east-1/p5.48xlarge gpu [8]; us-west-2/p5.48xlarge gpu [16].") {
			t.Errorf("got %s", got)
		}
	}
	inZone := func(zone string) usage.Pool {
		pool := h100s
		pool.Zones = []string{zone}
		return pool
	}
	const ids = "time,az_id,gpus\n@1,use1-az1,8\n@1,use1-az2,16\n@1,usw2-az1,32\n"
	checkExports(t, map[string]export{
		"a zone by ID":   {content: ids, pool: inZone("use1-az2"), want: says("floor 16;")},
		"a zone by name": {content: ids, pool: inZone("us-east-1a"), want: says("floor 24;", "give zones as IDs")},
	})
}

func TestWhatIsReservedOrAPeakIsNoUsage(t *testing.T) {
	table := func(name string) string { return "time,instance_type," + name + "\n@1,p5.48xlarge,8\n" }
	for _, name := range []string{"reserved_gpus", "peak_gpus", "MaxGpus", "gpus_p95", "desired_gpus", "spot_gpus"} {
		checkAloneAndAmongAll(t, table(name), nil, "does not seem to count GPUs", "value_column")
		checkExports(t, map[string]export{
			name: {content: table(name), spec: file.Spec{ValueColumn: name}, want: says("floor 8;")},
		})
	}
	checkAloneAndAmongAll(t, "time,p5.48xlarge reserved\n@1,8\n", nil, "what is reserved")
	for _, content := range []string{
		table("gpus_reserved"), table("reserved_gpus_used"), table("max by (node) (gpus)"),
		"start,end,instance_type,reserved_gpus\n@1,@2,p5.48xlarge,8\n",
		`{"MetricDataResults":[{"Id":"m","Label":"p5.48xlarge peak","StatusCode":"Complete","Timestamps":["@1"],"Values":[8]}]}`,
	} {
		checkAloneAndAmongAll(t, content, nil, "[8]", "By its name")
	}
	checkAloneAndAmongAll(t, "time,instance_type,gpus,peak_gpus\n@1,p5.48xlarge,8,99\n", nil, "[8]")
}

func TestCostExplorersDownload(t *testing.T) {
	const content = "Instance type,p5.48xlarge(Hrs),m5.large(Hrs),Total usage(Hrs)\nInstance type total,3,5,8\n" +
		"@1,1,5,6\n@2,2,,2\n"
	checkAloneAndAmongAll(t, content, nil, "[8 16]", "instance-hours")
	for unit, want := range map[catalog.Unit]string{
		"":          "/m5.large instance [5 0]; /p5.48xlarge instance [1 2].",
		catalog.GPU: "/m5.large instance [5 0]; /p5.48xlarge gpu [8 16].",
	} {
		if got := poolsOf(t, content, usage.Pool{Unit: unit}, nil); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	checkExports(t, map[string]export{
		"another type": {content: content, pool: poolOf(catalog.GPU, "g5.xlarge"), want: says("no column has the hours")},
	})
}

func TestABillsLinesOfAnUnknownTypeAreCounted(t *testing.T) {
	bill := func(lineTypes ...string) string {
		content := "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
			"line_item_usage_amount\n@1,@2,Usage,EBS:VolumeUsage,1\n@1,@2,Usag,EBS:VolumeUsage,1\n"
		for _, lineType := range lineTypes {
			content += "@1,@2," + lineType + ",BoxUsage:p5.48xlarge,1\n"
		}
		return content
	}
	checkAloneAndAmongAll(t, bill("Usage", "Usa ge", "", "EdpDiscount", "RIFee", "SavingsPlanNegation", "Tax"), nil,
		"[8]", `not known ("Usa ge"`, "(2 lines)")
	checkAloneAndAmongAll(t, bill("Usgae"), nil, `the type of its lines is not known ("Usgae")`)
}
