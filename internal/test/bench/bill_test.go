package bench_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// generatedCUR has 4,630 resources in each of 2,160 hours, which makes 10 million lines. One in 25 is the pool's.
const generatedCUR = `
	SELECT md5(resource::VARCHAR) AS identity_line_item_id, 'Anniversary' AS bill_bill_type,
		'100000000000' AS bill_payer_account_id, (100000000000 + resource % 40)::VARCHAR AS line_item_usage_account_id,
		['Usage', 'Usage', 'DiscountedUsage', 'SavingsPlanCoveredUsage'][1 + resource % 4] AS line_item_line_item_type,
		TIMESTAMP '2026-03-01' + to_hours(hour) AS line_item_usage_start_date,
		TIMESTAMP '2026-03-01' + to_hours(hour + 1) AS line_item_usage_end_date,
		'AmazonEC2' AS line_item_product_code,
		CASE WHEN resource % 25 = 0 THEN 'BoxUsage:p5.48xlarge'
			WHEN resource % 250 = 1 THEN 'UnusedBox:p5.48xlarge'
			WHEN resource % 2 = 0 THEN 'BoxUsage:m6i.' || (2 + resource % 22) || 'xlarge'
			ELSE 'EBS:VolumeUsage.gp' || (resource % 300) END AS line_item_usage_type,
		'RunInstances' AS line_item_operation,
		'us-east-1' || chr((97 + resource % 3)::INT) AS line_item_availability_zone,
		'i-0' || md5(resource::VARCHAR)[:16] AS line_item_resource_id,
		CASE WHEN hash(hour, resource) % 20 = 0 THEN 0.25 ELSE 1 END::DOUBLE AS line_item_usage_amount,
		'USD' AS line_item_currency_code, (hash(resource, hour) % 100000) / 1e4 AS line_item_unblended_cost,
		'$0.10 per hour, On Demand' AS line_item_line_item_description, 'us-east-1' AS product_region_code,
		MAP {'user_team': 'team-' || (resource % 30)} AS resource_tags
	FROM (SELECT range // 4630 AS hour, range % 4630 AS resource FROM range(2160 * 4630))`

const floorOfCUR = `
	SELECT min(gpus) FROM (
		SELECT 8 * sum(line_item_usage_amount) AS gpus FROM '%s'
		WHERE line_item_usage_type = 'BoxUsage:p5.48xlarge' AND product_region_code = 'us-east-1'
			AND line_item_line_item_type IN ('Usage', 'DiscountedUsage', 'SavingsPlanCoveredUsage')
		GROUP BY line_item_usage_start_date)`

func BenchmarkBill(b *testing.B) {
	for _, bill := range []struct{ name, order string }{
		{"by_hour.parquet", ""},
		{"shuffled.parquet", "ORDER BY hash(hour, resource, 1)"},
		{"by_hour.csv.gz", ""},
	} {
		b.Run(bill.name, func(b *testing.B) {
			path := filepath.Join(cmp.Or(os.Getenv("BENCH_KEEP"), b.TempDir()), bill.name)
			write := fmt.Sprintf("COPY (%s %s) TO '%s'", generatedCUR, bill.order, path)
			out, err := exec.Command(testenv.Tool(b, "duckdb"), "-c", write).CombinedOutput()
			if err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			raceFloors(b, fmt.Sprintf(floorOfCUR, path),
				path, "--unit", "gpu", "--instance-types", "p5.48xlarge", "--region", "us-east-1")
		})
	}
}
