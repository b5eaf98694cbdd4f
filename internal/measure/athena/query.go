package athena

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// An identifier cannot be a parameter, so it is held to this.
var identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,255}$`)

// The first half gives a row for each hour, type and place. The second gives one with no type, for when the bill
// begins.
const statement = "" +
	`SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', line_item_usage_start_date) AS hour_start,
  %[5]s AS instance_type,
  sum(%[6]s) AS amount,
  max(date_diff('second', line_item_usage_start_date, line_item_usage_end_date)) AS longest_line,
  '%[4]s' AS parameters_digest,
  %[7]s AS place
FROM %[1]s
WHERE %[2]s
GROUP BY 1, 2, 6
UNION ALL
SELECT date_diff('second', TIMESTAMP '1970-01-01 00:00:00', min(line_item_usage_start_date)), '', 0, 0, '', ''
FROM %[1]s
WHERE %[3]s`

const (
	typeOfLine = "split_part(line_item_usage_type, ':', 2)"
	// placeOfLine is the zone without its letter: us-west-2, or us-west-2-lax-1 for a Local Zone.
	placeOfLine = "regexp_extract(line_item_availability_zone, '^[a-z0-9-]*[0-9]')"
	// productColumn is one that an export may leave out.
	productColumn = "line_item_product_code"
)

// question is what a query adds up, of which lines, and by what.
type question struct {
	instanceType, amount, place string
	lines                       func(start, end time.Time) conditions
}

// onlyOfEC2 leaves out EMR's fee, which is billed as BoxUsage beside EC2's line for the same instance.
func (q question) onlyOfEC2() question {
	ofAnyProduct := q.lines
	q.lines = func(start, end time.Time) conditions {
		lines := ofAnyProduct(start, end)
		lines.addFixed(productColumn + " = 'AmazonEC2'")
		return lines
	}
	return q
}

type query struct {
	sql        string
	parameters []string
}

func (s Spec) query(asked question, start, end time.Time) (query, error) {
	for _, name := range []string{s.Database, s.Table} {
		if !identifier.MatchString(name) {
			return query{}, fmt.Errorf("%q is not a database or table name: use letters, digits, _ and -", name)
		}
	}
	table := `"` + s.Database + `"."` + s.Table + `"`
	ofPool, ofAnything := asked.lines(start, end), s.usageLines(start, end)
	parameters := slices.Concat(ofPool.parameters, ofAnything.parameters)
	sql := fmt.Sprintf(statement, table, ofPool, ofAnything, digest(parameters),
		asked.instanceType, asked.amount, asked.place)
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

// ofInstances asks for the instance-hours of each type and place.
func (s Spec) ofInstances(pool usage.Pool) question {
	return question{
		instanceType: typeOfLine,
		amount:       "line_item_usage_amount",
		place:        placeOfLine,
		lines:        func(start, end time.Time) conditions { return s.runningLines(pool, start, end) },
	}
}

// ofSpend asks for one sum an hour. A line that a Savings Plan covers has its On-Demand price as its unblended cost,
// which another line negates. An instance in a Capacity Block has none.
func (s Spec) ofSpend(pool usage.Pool) question {
	lines := func(start, end time.Time) conditions {
		lines := s.runningLines(pool, start, end)
		lines.addFixed("line_item_line_item_type <> 'DiscountedUsage'")
		lines.addFixed("line_item_unblended_cost > 0")
		if pool.Region != "" && len(pool.Zones) == 0 {
			// A region's spend leaves out its Local Zones, as its instances do.
			lines.add(placeOfLine+" = %s", pool.Region)
		}
		return lines
	}
	return question{instanceType: "'all'", amount: "line_item_unblended_cost", place: "''", lines: lines}
}

// runningLines are narrowed by as much as the pool names.
func (s Spec) runningLines(pool usage.Pool, start, end time.Time) conditions {
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	running := "BoxUsage|DedicatedUsage"
	if s.IncludeSpot {
		running += "|SpotUsage"
	}
	lines := s.usageLines(start, end)
	lines.addFixed("regexp_extract(line_item_usage_type, '^([A-Z0-9]+-)*(" + running + "):') <> ''")
	lines.add(typeOfLine+" IN (%s)", pool.InstanceTypes...)
	if pool.Region != "" {
		// A zone's name starts with its region's: us-west-2a, or us-west-2-lax-1a for a Local Zone.
		lines.add("regexp_extract(line_item_availability_zone, '^[a-z-]+[0-9]+') = %s", pool.Region)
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
