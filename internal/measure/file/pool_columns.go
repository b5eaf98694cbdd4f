package file

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// instanceTypePattern matches such as p5.48xlarge.
const instanceTypePattern = `[a-z][a-z0-9-]*\.[a-z0-9-]*(?:large|metal|medium|small|micro|nano)[a-z0-9-]*`

// regionPattern matches such as us-east-1.
const regionPattern = `[a-z]{2,4}(?:-[a-z]+)+-\d+`

var (
	zoneColumn = regexp.MustCompile(`(zone|^az)(id|name)?$`)
	zoneName   = regexp.MustCompile(`(?i)^[a-z]{2,4}(-[a-z]+)+-\d+(-[a-z]+-\d+)?[a-z]$`)
	zoneID     = regexp.MustCompile(`(?i)^[a-z]{3,5}\d(-[a-z]+\d)?-az\d+$`)
)

// poolColumn is a kind of column in which an export says which pool a row belongs to.
// Its name must fit, and at least one cell: the others may be another cloud's.
type poolColumn struct {
	name, cell *regexp.Regexp
	// surely is true of a cell that leaves no doubt, whatever the column's name.
	surely func(cell string) bool
	// isPlace is set for regions and zones.
	isPlace bool
	wanted  func(usage.Pool) []string
}

var (
	ofTypes = poolColumn{
		name:   regexp.MustCompile(`(instance|node|machine)type$|^type$`),
		cell:   regexp.MustCompile(`(?i)^(ml\.)?` + instanceTypePattern + `$`),
		surely: isInCatalog,
		wanted: func(p usage.Pool) []string { return p.InstanceTypes },
	}
	ofRegions = poolColumn{
		name:    regexp.MustCompile(`region(code|id|name)?$|^(product)?location$`),
		surely:  isAWSRegion,
		isPlace: true,
		cell:    regexp.MustCompile(`(?i)^` + regionPattern + `$`),
		wanted:  func(p usage.Pool) []string { return strings.Fields(p.Region) },
	}
	ofZoneNames = poolColumn{name: zoneColumn, cell: zoneName, surely: isAWSZoneName, isPlace: true, wanted: zonesOf}
	ofZoneIDs   = poolColumn{
		name:    zoneColumn,
		cell:    zoneID,
		surely:  isAWSZoneID,
		isPlace: true,
		wanted: func(p usage.Pool) []string {
			return slices.DeleteFunc(slices.Clone(p.Zones), func(zone string) bool { return !zoneID.MatchString(zone) })
		},
	}

	poolColumns = []poolColumn{ofTypes, ofRegions, ofZoneNames, ofZoneIDs}
)

func isInCatalog(cell string) bool {
	_, known := catalog.Lookup(catalog.Spelling(cell))
	return known
}

func isAWSRegion(cell string) bool {
	return slices.Contains(catalog.Regions["aws"], strings.ToLower(catalog.RegionSpelling(cell)))
}

func isAWSZoneName(cell string) bool {
	return zoneName.MatchString(cell) && isAWSRegion(regionIn(cell))
}

func isAWSZoneID(cell string) bool {
	region, _ := catalog.RegionOfZoneID(cell)
	return region != ""
}

// zoneIDsOfRegion is every ID that a zone of the pool's region may have.
func zoneIDsOfRegion(pool usage.Pool) []string {
	if pool.Region == "" && len(pool.Zones) > 0 {
		return catalog.ZoneIDs(regionIn(pool.Zones[0]))
	}
	return catalog.ZoneIDs(pool.Region)
}

// zonesOf is the pool's zones, or else every name that a zone of its region may have.
func zonesOf(pool usage.Pool) []string {
	if len(pool.Zones) > 0 || pool.Region == "" {
		return pool.Zones
	}
	var zones []string
	for _, letter := range "abcdef" {
		zones = append(zones, pool.Region+string(letter))
	}
	return zones
}

func (t table) fitting(kind poolColumn) []int {
	return those(t.allColumns(), func(column int) bool { return kind.fits(t, column) })
}

// placingZoneIDs are the columns of zone IDs, if nothing else says which region a row is of.
func (t table) placingZoneIDs() []int {
	if len(t.fitting(ofRegions))+len(t.fitting(ofZoneNames)) > 0 {
		return nil
	}
	return those(t.fitting(ofZoneIDs), func(column int) bool {
		return slices.ContainsFunc(t.cells(column), isAWSZoneID)
	})
}

func (kind poolColumn) fits(t table, column int) bool {
	if kind.name.MatchString(t.bareName(column)) {
		isOfKind := func(cell string) bool {
			return kind.cell.MatchString(catalog.RegionSpelling(catalog.Spelling(cell)))
		}
		return slices.ContainsFunc(t.cells(column), isOfKind)
	}
	if !t.mostly(column, kind.surely) {
		return false
	}
	// Beside a column that is named for the place, another may say where a bucket or a standby is.
	return !kind.isPlace || !t.hasNamedPlace()
}

func (t table) hasNamedPlace() bool {
	return slices.ContainsFunc(poolColumns, func(kind poolColumn) bool {
		fits := func(column int) bool { return kind.fits(t, column) }
		return kind.isPlace && slices.ContainsFunc(t.named(kind.name), fits)
	})
}
