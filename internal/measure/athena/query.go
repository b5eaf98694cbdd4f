package athena

import (
	"crypto/sha256"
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

// The first half gives a row for each hour and type. The second gives one with no type, for when the bill begins.
const statement = "" +
	`SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', line_item_usage_start_date) AS hour_start,
  split_part(line_item_usage_type, ':', 2) AS instance_type,
  sum(line_item_usage_amount) AS instance_hours,
  max(date_diff('second', line_item_usage_start_date, line_item_usage_end_date)) AS longest_line,
  '%[4]s' AS parameters_digest
FROM %[1]s
WHERE %[2]s
GROUP BY 1, 2
UNION ALL
SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', min(line_item_usage_start_date)), '', 0, 0, ''
FROM %[1]s
WHERE %[3]s`

type query struct {
	sql        string
	parameters []string
}

func (s Spec) query(pool usage.Pool, start, end time.Time) (query, error) {
	for _, name := range []string{s.Database, s.Table} {
		if !identifier.MatchString(name) {
			return query{}, fmt.Errorf("%q is not a database or table name: use letters, digits, _ and -", name)
		}
	}
	if !pool.Named() {
		return query{}, errors.New(
			"a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	table := `"` + s.Database + `"."` + s.Table + `"`
	ofPool, ofAnything := s.poolLines(pool, start, end), s.usageLines(start, end)
	parameters := slices.Concat(ofPool.parameters, ofAnything.parameters)
	sql := fmt.Sprintf(statement, table, ofPool, ofAnything, digest(parameters))
	return query{sql: sql, parameters: parameters}, nil
}

// digest makes the SQL differ wherever its parameters do. Athena reuses a result when the SQL matches, and does not
// promise to compare parameters or comments, so one pool could otherwise be given another's hours.
func digest(parameters []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parameters))
	return fmt.Sprintf("%x", sum[:16])
}

func (s Spec) usageLines(start, end time.Time) conditions {
	var lines conditions
	if !s.Unpartitioned {
		lines.add("billing_period >= %s", start.Format("2006-01"))
		lines.add("billing_period <= %s", end.Format("2006-01"))
	}
	lines.add("line_item_usage_start_date >= CAST(%s AS timestamp)", start.Format(time.DateTime))
	lines.add("line_item_usage_start_date < CAST(%s AS timestamp)", end.Format(time.DateTime))
	lines.addFixed("line_item_line_item_type IN ('Usage', 'DiscountedUsage', 'SavingsPlanCoveredUsage')")
	return lines
}

func (s Spec) poolLines(pool usage.Pool, start, end time.Time) conditions {
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	running := "BoxUsage|DedicatedUsage"
	if s.IncludeSpot {
		running += "|SpotUsage"
	}
	lines := s.usageLines(start, end)
	lines.addFixed("regexp_extract(line_item_usage_type, '^([A-Z0-9]+-)*(" + running + "):') <> ''")
	lines.add("split_part(line_item_usage_type, ':', 2) IN (%s)", pool.InstanceTypes...)
	// A zone's name starts with its region's: us-west-2a, or us-west-2-lax-1a for a Local Zone.
	lines.add("regexp_extract(line_item_availability_zone, '^[a-z-]+[0-9]+') = %s", pool.Region)
	if len(pool.Zones) == 0 {
		// Capacity in the region cannot serve a Local Zone's demand, so that counts only where the pool names it.
		lines.addFixed("regexp_extract(line_item_availability_zone, '^[a-z-]+[0-9]+[a-z]$') <> ''")
	}
	lines.add("line_item_availability_zone IN (%s)", pool.Zones...)
	lines.add("line_item_usage_account_id IN (%s)", s.AccountIDs...)
	return lines
}

// conditions is a WHERE clause with its parameters, in order.
type conditions struct {
	clauses, parameters []string
}

// add puts a placeholder for each value where the clause has %s. With no value it adds nothing.
func (c *conditions) add(clause string, values ...string) {
	if len(values) == 0 {
		return
	}
	placeholders := slices.Repeat([]string{"?"}, len(values))
	c.clauses = append(c.clauses, fmt.Sprintf(clause, strings.Join(placeholders, ", ")))
	for _, value := range values {
		// Athena takes a parameter as a literal, so a string needs its own quotes.
		c.parameters = append(c.parameters, "'"+strings.ReplaceAll(value, "'", "''")+"'")
	}
}

// addFixed takes a clause that holds none of the user's text.
func (c *conditions) addFixed(clause string) { c.clauses = append(c.clauses, clause) }

func (c conditions) String() string { return strings.Join(c.clauses, "\n  AND ") }
