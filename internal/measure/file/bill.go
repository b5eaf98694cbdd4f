package file

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// billColumns are those of a Cost and Usage Report, or of a FOCUS export. One that is absent is none.
type billColumns struct {
	isFOCUS bool

	start, end, amount, lineType int
	// usageType is the description in FOCUS.
	usageType                       int
	region, zone, resource, service int
	// Only FOCUS has these.
	unit, pricing, class int
	// identity is the columns that tell one line from another.
	identity []int
	// prices is set for a floor of spend.
	prices *billPrices

	// instanceTypes are the pool's, in lower case. With none, every type counts.
	instanceTypes []string
	// unknownTypes remembers which line types are no known ones.
	unknownTypes map[string]bool
}

// instanceSizes has a part of every instance type's name.
var instanceSizes = []string{"large", "metal", "medium", "small", "micro", "nano"}

func isBill(t table) bool {
	return hasBillsStart(t) && t.firstCalled("lineitemusageamount", "consumedquantity") != none
}

func hasBillsStart(t table) bool {
	return t.firstCalled("lineitemusagestartdate", "chargeperiodstart") != none
}

// cloudOfBill names the cloud of a bill that is in a layout of that cloud's own. It is empty for any other table.
func cloudOfBill(t table) string {
	has := func(names ...string) bool { return t.firstCalled(names...) != none }
	switch {
	case has("metercategory", "meterid", "metername") && has("quantity", "usagequantity", "consumedquantity"):
		return "Azure"
	case has("usagestarttime", "usagestartdate") && has("skuid", "skudescription"):
		return "Google Cloud"
	}
	return ""
}

func errOtherCloudsBill(cloud string) error {
	cause := "its lines mix many services and units"
	if cloud == "Azure" {
		cause = "each line is a whole day, which is coarser than hourly"
	}
	return fmt.Errorf("this is a bill of %s, and %s: export a count for each hour, or job records", cloud, cause)
}

// billSheet reads the running instances of a CUR, old or 2.0, or of a FOCUS export.
func (r *reading) billSheet(t table) (*sheet, error) {
	b := findBillColumns(t)
	lacking := b.lacking()
	if len(lacking) > 0 {
		return nil, fmt.Errorf("the bill lacks the column %s: export it too", strings.Join(lacking, ", "))
	}
	if !r.pool.Named() && !r.pool.CountsSpend() && r.pools == nil {
		return nil, errors.New(
			"a bill covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	for _, instanceType := range r.pool.InstanceTypes {
		b.instanceTypes = append(b.instanceTypes, strings.ToLower(instanceType))
	}
	kind := "an AWS bill (CUR)"
	if b.isFOCUS {
		kind = "a bill (FOCUS)"
	}
	s, err := r.newSheetOfAllPools(t, kind)
	if err != nil {
		return nil, err
	}
	s.bill = b
	s.time = b.start
	s.amount = r.columnAmount(t, b.amount)
	s.amount.name += fmt.Sprintf(" where %q is a running instance", t.header[b.usageType])
	if r.pool.CountsSpend() {
		return s, r.findPrices(s)
	}
	return s, nil
}

func findBillColumns(t table) *billColumns {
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
		service:   t.firstCalled("lineitemproductcode", "servicename"),
		unit:      t.firstCalled("consumedunit"),
		pricing:   t.firstCalled("pricingcategory"),
		class:     t.firstCalled("chargeclass"),

		unknownTypes: map[string]bool{},
	}
	if b.region == none {
		b.region = t.firstCalled("productregion")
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

func (b *billColumns) lacking() []string {
	var names []string
	need := func(column int, inCUR, inFOCUS string) {
		name := inCUR
		if b.isFOCUS {
			name = inFOCUS
		}
		if column == none && name != "" {
			names = append(names, name)
		}
	}
	need(b.end, "line_item_usage_end_date", "ChargePeriodEnd")
	need(b.amount, "line_item_usage_amount", "ConsumedQuantity")
	need(b.lineType, "line_item_line_item_type", "ChargeCategory")
	need(b.usageType, "line_item_usage_type", "ChargeDescription")
	need(b.resource, "", "ResourceId")
	need(b.unit, "", "ConsumedUnit")
	return names
}

// sieve passes the lines that name one of the pool's types. The others only show which hours the bill covers.
func (b *billColumns) sieve(filtered []int) sieve {
	span := []int{b.start, b.end, b.lineType}
	others := slices.Concat([]int{b.amount, b.region, b.service, b.unit, b.pricing, b.class}, b.identity, filtered)
	if b.prices != nil {
		others = append(others, b.prices.columns()...)
	}
	return sieve{
		columns: appendNew(slices.Clone(span), except(others, []int{none})...),
		tests:   []cellTest{{column: b.usageType, passes: b.namesPoolsType}},
		span:    span,
	}
}

// namesPoolsType is true of SageMaker's ml.p5.48xlarge too, for a pool of p5.48xlarge.
func (b *billColumns) namesPoolsType(usageType string) bool {
	usageType = strings.ToLower(usageType)
	names := b.instanceTypes
	if len(names) == 0 {
		names = instanceSizes
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(usageType, name) })
}
