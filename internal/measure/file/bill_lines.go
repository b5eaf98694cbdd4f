package file

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// lineKind is what a line that names one of the pool's instance types bills.
type lineKind int

const (
	otherPoolsLine lineKind = iota
	runningLine
	spotLine
	idleReservationLine
	sageMakerLine
	// otherChargeLine is such as the extra charge for EBS optimization.
	otherChargeLine
	lineKinds
)

const (
	// bandwidthCharge is in the description of the charge for EBS optimization, which is by the instance-hour too.
	bandwidthCharge = " mbps per "
	// emrProduct bills its own fee as BoxUsage, beside EC2's line for the same instance.
	emrProduct = "ElasticMapReduce"
)

var (
	// usageLineTypes bill a running instance once, whatever discount applies.
	usageLineTypes = []string{"Usage", "DiscountedUsage", "SavingsPlanCoveredUsage"}
	// typedUsage captures the region's prefix, what is billed and the type, as in usw2-boxusage:p5.48xlarge.
	typedUsage = regexp.MustCompile(`^((?:\w+-)*)(\w+):(.+)$`)
	// Idle reservation hours name an instance type too, so only these usage types are running instances.
	runningOnEC2       = []string{"boxusage", "dedicatedusage"}
	runningOnSageMaker = []string{"cluster", "host", "train", "processing", "tsform", "asyncinf", "notebk"}
	// FOCUS has the type only in its description.
	describedType = regexp.MustCompile(`\b(?:ml\.)?` + instanceTypePattern)
	idleUsage     = regexp.MustCompile(`unused|reservation|dedicatedres`)
)

// lineMeaning is what a usage type or a description says.
type lineMeaning struct {
	kind             lineKind
	instanceType     string
	unitsPerInstance float64
	// inFirstRegion is set for a usage type with no prefix, which is one of us-east-1.
	inFirstRegion bool
}

func isUsageLine(lineType string) bool {
	// Nearly every line is spelt as AWS spells it, and that test is the faster.
	return slices.Contains(usageLineTypes, lineType) ||
		slices.ContainsFunc(usageLineTypes, func(name string) bool { return strings.EqualFold(name, lineType) })
}

// meaningOf is for a line of any pool.
func (b *billColumns) meaningOf(usageType string) lineMeaning {
	if !b.namesPoolsType(usageType) {
		return lineMeaning{}
	}
	text := strings.ToLower(usageType)
	instanceType, isRunning, prefix := describedType.FindString(text), true, ""
	if !b.isFOCUS {
		parts := typedUsage.FindStringSubmatch(text)
		if parts == nil {
			return lineMeaning{}
		}
		prefix, instanceType = parts[1], parts[3]
		isRunning = slices.Contains(runningOnEC2, parts[2]) ||
			strings.HasPrefix(instanceType, catalog.SageMakerPrefix) && slices.Contains(runningOnSageMaker, parts[2])
	}
	meaning := lineMeaning{instanceType: strings.Clone(instanceType), inFirstRegion: !b.isFOCUS && prefix == ""}
	switch {
	case instanceType == "":
		meaning.kind = otherPoolsLine
	case strings.Contains(text, "spot"):
		meaning.kind = spotLine
	case idleUsage.MatchString(text):
		meaning.kind = idleReservationLine
	case !isRunning, strings.Contains(text, bandwidthCharge):
		meaning.kind = otherChargeLine
	default:
		meaning.kind = runningLine
	}
	return meaning
}

// forPool sizes a line of one of the pool's types, and sets the others aside.
func (m lineMeaning) forPool(pool usage.Pool) lineMeaning {
	m.unitsPerInstance = unitsIn(m.instanceType, pool)
	onEC2, isSageMaker := strings.CutPrefix(m.instanceType, catalog.SageMakerPrefix)
	switch {
	case m.unitsPerInstance > 0:
		return m
	case isSageMaker && unitsIn(onEC2, pool) > 0:
		return lineMeaning{kind: sageMakerLine}
	}
	return lineMeaning{}
}

// unitsIn is 0 for a type that is not the pool's. A pool of spend counts instances, and then prices them.
func unitsIn(instanceType string, pool usage.Pool) float64 {
	if !pool.CountsSpend() {
		return pool.UnitsPerInstance[instanceType]
	}
	// SageMaker has Savings Plans of its own, so its types count only where they are named.
	poolsAllOfEC2 := len(pool.InstanceTypes) == 0 && !strings.HasPrefix(instanceType, catalog.SageMakerPrefix)
	isThisType := func(name string) bool { return strings.EqualFold(name, instanceType) }
	if poolsAllOfEC2 || slices.ContainsFunc(pool.InstanceTypes, isThisType) {
		return 1
	}
	return 0
}

// kindOf looks at the rest of a line, where its usage type or description is that of a running instance.
func (b *billColumns) kindOf(row []string, meaning lineMeaning) lineKind {
	switch {
	case meaning.kind != runningLine:
		return meaning.kind
	case b.isFOCUS:
		return b.kindInFOCUS(row)
	case b.service != none && row[b.service] == emrProduct:
		return otherChargeLine
	}
	return runningLine
}

func (b *billColumns) kindInFOCUS(row []string) lineKind {
	unit := cellIn(row, b.unit)
	inHours := strings.EqualFold(unit, "Hours") || strings.EqualFold(unit, "Hour") || strings.EqualFold(unit, "Hrs")
	namesInstance := b.instanceID(row) != "" || strings.Contains(row[b.resource], ":sagemaker:")
	isCorrection := strings.EqualFold(cellIn(row, b.class), "Correction")
	switch {
	case strings.EqualFold(cellIn(row, b.pricing), "Dynamic"):
		return spotLine
	case !inHours || !namesInstance || isCorrection:
		return otherChargeLine
	}
	return runningLine
}

// instanceID is empty for a line that names no instance.
func (b *billColumns) instanceID(row []string) string {
	if b.resource != none && strings.HasPrefix(row[b.resource], "i-") {
		return row[b.resource]
	}
	return ""
}

// placeOf is the line's zone for a pool of zones, and otherwise its region. It is empty if the bill does not say.
// A Local Zone is a place of its own, since a reservation in its region could not serve it.
func (b *billColumns) placeOf(row []string, meaning lineMeaning, pool usage.Pool) string {
	zone := cellIn(row, b.zone)
	switch {
	case len(pool.Zones) > 0:
		return zone
	case zone != "" && !startsWithDigit(zone[len(zone)-1:]):
		return zone[:len(zone)-1]
	case cellIn(row, b.region) != "":
		return row[b.region]
	case meaning.inFirstRegion:
		return "us-east-1"
	}
	return ""
}
