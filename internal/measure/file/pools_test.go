package file_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// poolsOf writes each pool as "region/type unit [minimums]", and then the caveats or the error.
func poolsOf(t *testing.T, content string, within usage.Pool, where map[string][]string) string {
	spec := fleetFiles{"all/usage": expand(content)}.savedIn(t, t.TempDir())
	spec.Where = where
	pools, err := spec.ReadPools(t.Context(), awsconfig.Access{}, within, testWindow)
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, pool := range pools.Each {
		lines = append(lines, fmt.Sprintf("%s/%s %s %v", pool.Region, pool.InstanceType, pool.Unit, minimums(pool.Series)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ") + ". " + strings.Join(pools.Caveats, " ")
}

func TestAllPools(t *testing.T) {
	const (
		header = "time,instance_type,gpus\n"
		trace  = "usage_hour,region_num,instance_type,norm_usage\n@1,1,A,5\n@1,2,A,7\n@2,1,a,6\n@2,2,B,9\n"
		models = "time,gpu_type,gpus\n@1,H100,8\n@1,NVIDIA B200,16\n@1,,3\n@1,RTX 4090,1\n@2,H100,8\n@2,b200,8\n"
		bill   = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_usage_type," +
			"line_item_availability_zone,line_item_usage_amount\n@1,@2,Usage,BoxUsage:p5.48xlarge,us-east-1a,2\n" +
			"@1,@2,Usage,BoxUsage:p5.48xlarge,us-east-1b,1\n@1,@2,Usage,USW2-BoxUsage:m5.large,us-west-2a,3\n" +
			"@1,@2,Usage,SpotUsage:g5.xlarge,us-east-1a,1\n@1,@2,Usage,ATL-BoxUsage:g5.xlarge,us-east-1-atl-2a,1\n" +
			"@1,@2,Usage,EU-BoxUsage:g5.xlarge,,1\n@2,@3,Usage,EBS:VolumeUsage,,1\n"
	)
	metrics := func(labels ...string) string {
		var results []string
		for i, label := range labels {
			results = append(results, fmt.Sprintf(
				`{"Id":"m%d","Label":%q,"StatusCode":"Complete","Timestamps":["@1"],"Values":[%d]}`, i, label, i+1))
		}
		return `{"MetricDataResults":[` + strings.Join(results, ",") + "]}"
	}
	var many strings.Builder
	for i := range file.MaxPools + 1 {
		fmt.Fprintf(&many, "@1,t%d,1\n", i)
	}
	instances := usage.Pool{Unit: "instance"}
	for name, test := range map[string]struct {
		content string
		within  usage.Pool
		where   map[string][]string
		says    []string
	}{
		"a retired type, and spellings": {
			content: header + "@1,p4d.24xlarge,8\n@1,P5.48XLARGE,8\n@1,p5_48xlarge,8\n@2,p5-48xlarge,16\n",
			says:    says("/p4d.24xlarge gpu [8 0]; /p5.48xlarge gpu [8 16]. "),
		},
		"rows of no pool": {
			content: header + "@1,p5.48xlarge,8\n@1,,4\n@2,n/a,4\n@1,Total,12\n@1,m5.large,\n",
			within:  usage.Pool{Region: "us-east-1"},
			says: says("us-east-1/p5.48xlarge gpu [8 0]. ", "name no instance type belong to no pool, and are left out (2 rows)",
				"labelled as a total", "m5.large in us-east-1 has no floor"),
		},
		"zones tell the region": {
			content: "time,instance_type,zone,gpus\n@1,g5.xlarge,us-east-1a,1\n@1,g5.xlarge,US-EAST-1B,2\n" +
				"@1,g5.xlarge,us-west-2-lax-1a,4\n@1,g5.xlarge,eu-west-1c,8\n",
			says: says("eu-west-1/g5.xlarge gpu [8]; us-east-1/g5.xlarge gpu [3]. ", "Local Zone"),
		},
		"a public trace": {content: trace, within: instances, says: says("1/A instance [5 6]; 2/A instance [7 0]; 2/B instance [0 9]. ")},
		"where stands for the region": {
			content: trace, within: usage.Pool{Unit: "instance", Region: "us-east-1", InstanceTypes: []string{"A"}},
			where: map[string][]string{"region_num": {"2"}}, says: says("us-east-1/A instance [7 0]. "),
		},
		"a region that the trace lacks": {
			content: trace, within: usage.Pool{Unit: "instance", Region: "us-east-1"}, says: says("error", "no row has", "where"),
		},
		"no unit":           {content: trace, says: says("error", "set the unit")},
		"no types":          {content: "time,gpus\n@1,8\n", says: says("error", "nothing says which instance type")},
		"no types in Slurm": {content: "JobID|Start|End|AllocTRES\n1|@1|@3|gres/gpu=8\n", says: says("error", "nothing says which")},
		"a bad value":       {content: header + "@1,p5.48xlarge,8\n@1,g5.xlarge,-1\n", says: says("error", "line 3: g5.xlarge: ", "negative")},
		"too many":          {content: header + many.String(), says: says("error", "over 2000 pools")},
		"wide": {
			content: "time,p5.48xlarge,eu-west-1 g5.xlarge,total\n@1,8,1,9\n@2,16,,16\n", within: usage.Pool{Unit: "gpu"},
			says: says("/p5.48xlarge gpu [8 16]; eu-west-1/g5.xlarge gpu [1 0]. "),
		},
		"wide, with two measures": {
			content: "time,p5.48xlarge used,p5.48xlarge reserved\n@1,8,9\n", within: instances, says: says("error", "of one pool"),
		},
		"wide, of prices": {content: "time,p5.48xlarge cost\n@1,8\n", within: instances, says: says("error", "a price")},
		"models by the catalog": {content: models, says: says("/p6-b200.48xlarge gpu [16 8]. ",
			`"H100" are left out, since instance_types does not name exactly one of p5.48xlarge`, `"untyped"`, `"RTX 4090"`)},
		"models by the types asked for": {
			content: models, within: usage.Pool{InstanceTypes: []string{"p5.48xlarge", "g5.xlarge"}},
			says: says("/p5.48xlarge gpu [8 8]. ", "B200"),
		},
		"CloudWatch labels": {
			content: metrics("p5.48xlarge us-east-1", "g5.xlarge us-east-1", "other"), within: instances,
			says: says("us-east-1/g5.xlarge instance [2]; us-east-1/p5.48xlarge instance [1]. ", "name no instance type"),
		},
		"two CloudWatch queries of one pool": {
			content: metrics("p5.48xlarge", "p5.48xlarge"), within: instances, says: says("error", "p5.48xlarge has several measures"),
		},
		"a bill": {content: bill, within: usage.Pool{Unit: "gpu"}, says: says(
			"us-east-1/p5.48xlarge gpu [24 0]; us-west-2/m5.large instance [3 0]. ", "Spot", "Local Zone", "which region")},
		"a bill's zone": {
			content: bill, within: usage.Pool{Zones: []string{"us-east-1b"}}, says: says("us-east-1/p5.48xlarge instance [1 0]. "),
		},
		"a bill's region": {
			content: bill, within: usage.Pool{Region: "us-west-2"}, says: says("us-west-2/m5.large instance [3 0]. "),
		},
	} {
		got := poolsOf(t, test.content, test.within, test.where)
		lacks := func(piece string) bool { return !strings.Contains(got, piece) }
		if !strings.HasPrefix(got, test.says[0]) || slices.ContainsFunc(test.says, lacks) {
			t.Errorf("%s: got %s\nwant %q", name, got, test.says)
		}
	}
}
