package file

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var (
	// usageLineTypes bill a running instance once, whatever discount applies.
	usageLineTypes = []string{"usage", "discountedusage", "savingsplancoveredusage"}
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	runningUsage = regexp.MustCompile(`^(?:\w+-)?(?:BoxUsage|DedicatedUsage):(.+)$`)
	// FOCUS has the type only in its description.
	describedType = regexp.MustCompile(`\b` + instanceTypePattern)
	notRunning    = regexp.MustCompile(`(?i)unused|reservation|spot`)
)

// billColumns are those of a Cost and Usage Report, or of a FOCUS export. One that is absent is none.
type billColumns struct {
	isFOCUS bool

	start, end, amount, lineType int
	// usageType is the description in FOCUS.
	usageType              int
	region, zone, resource int
	// Only FOCUS has these.
	unit, pricing int
	// identity is the columns that tell one line from another.
	identity []int
}

// findBill is nil for a table that is no bill.
func findBill(t table) *billColumns {
	b := &billColumns{
		isFOCUS:   t.firstCalled("chargeperiodstart") != none,
		start:     t.firstCalled("lineitemusagestartdate", "chargeperiodstart"),
		end:       t.firstCalled("lineitemusageenddate", "chargeperiodend"),
		amount:    t.firstCalled("lineitemusageamount", "consumedquantity"),
		lineType:  t.firstCalled("lineitemlineitemtype", "chargecategory"),
		usageType: t.firstCalled("lineitemusagetype", "chargedescription"),
		region:    t.firstCalled("productregioncode", "regionid"),
		zone:      t.firstCalled("lineitemavailabilityzone", "availabilityzone"),
		resource:  t.firstCalled("lineitemresourceid", "resourceid"),
		unit:      t.firstCalled("consumedunit"),
		pricing:   t.firstCalled("pricingcategory"),
	}
	if b.start == none || b.amount == none {
		return nil
	}
	// Costs are restated from one export to the next, so they are no part of what tells lines apart.
	b.identity = those(t.allColumns(), func(column int) bool {
		name := t.bareName(column)
		saysWhatRan := slices.Contains([]int{b.lineType, b.usageType, b.zone, b.resource}, column)
		saysWhoPaid := strings.HasSuffix(name, "accountid") || strings.HasSuffix(name, "arn")
		return saysWhatRan || saysWhoPaid || name == "lineitemoperation" || name == "commitmentdiscountid"
	})
	return b
}

func (b *billColumns) layout() layout {
	l := emptyLayout()
	l.time = b.start
	l.value = columnFormula(b.amount)
	return l
}

func (b *billColumns) complete() bool {
	hasCommonColumns := b.end != none && b.lineType != none && b.usageType != none
	if b.isFOCUS {
		return hasCommonColumns && b.resource != none && b.unit != none
	}
	return hasCommonColumns
}

// runningType is the instance type of a line that bills a running On-Demand instance, and is otherwise empty.
func (b *billColumns) runningType(row []string) string {
	if !slices.Contains(usageLineTypes, strings.ToLower(row[b.lineType])) {
		return ""
	}
	if b.isFOCUS {
		return b.runningTypeInFOCUS(row)
	}
	match := runningUsage.FindStringSubmatch(row[b.usageType])
	if match == nil {
		return ""
	}
	return match[1]
}

func (b *billColumns) runningTypeInFOCUS(row []string) string {
	inHours := slices.Contains([]string{"hours", "hour", "hrs"}, strings.ToLower(cellIn(row, b.unit)))
	isSpot := strings.EqualFold(cellIn(row, b.pricing), "Dynamic")
	description := row[b.usageType]
	if !inHours || b.instanceID(row) == "" || isSpot || notRunning.MatchString(description) {
		return ""
	}
	return describedType.FindString(description)
}

// instanceID is empty for a line that names no instance.
func (b *billColumns) instanceID(row []string) string {
	resource := cellIn(row, b.resource)
	if strings.HasPrefix(resource, "i-") {
		return resource
	}
	return ""
}

func (b *billColumns) inPool(row []string, pool usage.Pool) bool {
	region, zone := cellIn(row, b.region), cellIn(row, b.zone)
	inRegion := region == pool.Region
	if region == "" {
		inRegion = strings.HasPrefix(zone, pool.Region)
	}
	inZones := len(pool.Zones) == 0 || slices.Contains(pool.Zones, zone)
	return inRegion && inZones
}
