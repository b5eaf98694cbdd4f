package athena

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// An identifier cannot be a parameter, so it is held to this.
var identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,255}$`)

// conditions is a WHERE clause with its parameters, in order.
type conditions struct {
	clauses, parameters []string
}

// add puts a placeholder for each value where the clause has %s.
func (c *conditions) add(clause string, values ...string) {
	if len(values) == 0 {
		return
	}
	c.clauses = append(c.clauses, fmt.Sprintf(clause, strings.Join(slices.Repeat([]string{"?"}, len(values)), ", ")))
	for _, value := range values {
		// Athena takes a parameter as a literal, so a string needs its own quotes.
		c.parameters = append(c.parameters, "'"+strings.ReplaceAll(value, "'", "''")+"'")
	}
}

func (c conditions) String() string { return strings.Join(c.clauses, "\n  AND ") }

// The first half gives a row for each hour and type. The second gives one with no type, for when the bill begins.
const statement = `SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', line_item_usage_start_date) AS hour_start,
  split_part(line_item_usage_type, ':', 2) AS instance_type,
  sum(line_item_usage_amount) AS instance_hours,
  max(date_diff('second', line_item_usage_start_date, line_item_usage_end_date)) AS longest_line
FROM %[1]s
WHERE %[2]s
GROUP BY 1, 2
UNION ALL
SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', min(line_item_usage_start_date)), '', 0, 0
FROM %[1]s
WHERE %[3]s`

func (s Spec) query(pool usage.Pool, start, end time.Time) (sql string, parameters []string, err error) {
	for _, name := range []string{s.Database, s.Table} {
		if !identifier.MatchString(name) {
			return "", nil, fmt.Errorf("%q is not a database or table name: use letters, digits, _ and -", name)
		}
	}
	if len(pool.UnitsPerInstance) == 0 || pool.Region == "" {
		return "", nil, errors.New("a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	var period conditions
	if !s.Unpartitioned {
		period.add("billing_period >= %s", start.Format("2006-01"))
		period.add("billing_period <= %s", end.Format("2006-01"))
	}
	period.add("line_item_usage_start_date >= CAST(%s AS timestamp)", start.Format(time.DateTime))
	period.add("line_item_usage_start_date < CAST(%s AS timestamp)", end.Format(time.DateTime))
	period.clauses = append(period.clauses, "line_item_line_item_type IN ('Usage', 'DiscountedUsage', 'SavingsPlanCoveredUsage')")

	lines := conditions{slices.Clone(period.clauses), slices.Clone(period.parameters)}
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	running := "BoxUsage|DedicatedUsage"
	if s.IncludeSpot {
		running += "|SpotUsage"
	}
	lines.clauses = append(lines.clauses, "regexp_extract(line_item_usage_type, '^([A-Z0-9]+-)?("+running+"):') <> ''")
	lines.add("split_part(line_item_usage_type, ':', 2) IN (%s)", pool.InstanceTypes...)
	lines.add("line_item_availability_zone LIKE %s", pool.Region+"_")
	lines.add("line_item_availability_zone IN (%s)", pool.Zones...)
	lines.add("line_item_usage_account_id IN (%s)", s.AccountIDs...)
	return fmt.Sprintf(statement, `"`+s.Database+`"."`+s.Table+`"`, lines, period), slices.Concat(lines.parameters, period.parameters), nil
}
