package file

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	// These are columns of types and of regions even where no cell is a name of AWS's, as in public traces.
	foreignTypeName   = regexp.MustCompile(`(instance|node|machine|vm)type$|^vmsize$`)
	foreignRegionName = regexp.MustCompile(`^(cloud|aws)?region(code|id|name|num|number)?$`)

	regionOfZone = regexp.MustCompile(`(?i)^(` + regionPattern + `)(.*)$`)
	// plainZoneLetter ends the name of a zone that is no Local Zone.
	plainZoneLetter = regexp.MustCompile(`(?i)^[a-f]$`)

	errNoTypes = errors.New("nothing says which instance type a row is of, so pools cannot be told apart: " +
		"export a column or a label such as instance_type, or measure the file as one pool")
)

// The reasons for which a row belongs to no pool.
const (
	hasNoType   stray = "name no instance type"
	hasNoRegion stray = "do not say which region they are of"
	isATotal    stray = "are labelled as a total"
	isLocal     stray = "are of a Local Zone, which zones does not name,"
	disagrees   stray = "name two types or two regions"
	isOverlong  stray = "have a type or a region that is too long for a name"
)

// split is how a sheet's rows are divided among pools. The types come from the first of these that it has: columns
// of types, a CloudWatch label that mentions one, a column for each type, and models of GPU. It is nil for one pool.
type split struct {
	types, regions, zones []int
	label                 int
	wide                  []wideColumn
	// measure is a column in which a pool's rows must agree, or none.
	measure int
}

func (p *split) isWide() bool { return p != nil && len(p.wide) > 0 }

func (p *split) isByModel() bool {
	return p != nil && len(p.types) == 0 && p.label == none && !p.isWide()
}

// columns are those whose cells say which pool a row is of.
func (p *split) columns() []int {
	if p == nil {
		return nil
	}
	return except(slices.Concat(p.types, p.regions, p.zones, []int{p.label}), []int{none})
}

// findSplit also narrows the rows by the columns that hold no names of AWS's, which addPoolFilters passes over.
func (r *reading) findSplit(s *sheet) *split {
	p := &split{
		types:   s.fitting(ofTypes),
		regions: s.fitting(ofRegions),
		zones:   append(s.fitting(ofZoneNames), s.placingZoneIDs()...),
		label:   none,
		measure: none,
	}
	if len(p.types) == 0 {
		p.types = r.foreignColumn(s, foreignTypeName, r.pool.InstanceTypes)
	}
	if len(p.regions)+len(p.zones) == 0 {
		p.regions = r.foreignColumn(s, foreignRegionName, strings.Fields(r.pool.Region))
	}
	// The rows that where chooses by their place stand for the region that was asked for, as they do for one pool.
	if r.pool.Region != "" {
		isFromPool := func(f columnFilter) bool { return f.fromPool }
		byWhere := columnsOf(slices.DeleteFunc(slices.Clone(s.filters), isFromPool))
		p.regions, p.zones = except(p.regions, byWhere), except(p.zones, byWhere)
	}
	if len(p.types) > 0 {
		return p
	}
	label := slices.Index(s.header, metricLabel)
	if label != none && slices.ContainsFunc(s.cells(label), mentionsType) {
		p.label = label
	} else if r.spec.ValueColumn == "" {
		p.wide = s.wideColumns()
	}
	return p
}

// foreignColumn is the first column that has such a name and some cells, if there is one.
func (r *reading) foreignColumn(s *sheet, name *regexp.Regexp, wanted []string) []int {
	columns := those(s.named(name), func(column int) bool { return !s.previewIsWhole || len(s.cells(column)) > 0 })
	// Cost Explorer heads its column of times with what it grouped by, such as "Instance type".
	columns = those(columns, func(column int) bool {
		return !s.mostly(column, func(cell string) bool { return looksLikeTime(cell) && !looksLikeNumber(cell) })
	})
	if len(columns) == 0 {
		return nil
	}
	if len(wanted) > 0 && !s.filtersBy(columns[0]) {
		s.filters = append(s.filters, r.selection.filterOn(s.table, columns[0], filter{wanted: wanted, fromPool: true}))
	}
	return columns[:1]
}

// nameOf reads a row's pool. A part that the sheet has no column for is empty.
func (p *split) nameOf(row []string, zonesAreNamed bool) (poolName, stray) {
	var types, regions []string
	for _, column := range p.types {
		types = append(types, inLowerCaseIf(ofTypes, catalog.Spelling(cellIn(row, column))))
	}
	for _, column := range p.regions {
		regions = append(regions, inLowerCaseIf(ofRegions, catalog.RegionSpelling(cellIn(row, column))))
	}
	for _, column := range p.zones {
		region, isLocalZone := placeOfZone(row[column])
		switch {
		case region == "":
			return poolName{}, "name no zone"
		case !zonesAreNamed && isLocalZone:
			return poolName{}, isLocal
		}
		regions = append(regions, region)
	}
	if p.label != none {
		mentioned := poolMentionedIn(row[p.label])
		types = append(types, mentioned.instanceType)
		regions = append(regions, strings.Fields(mentioned.region)...)
	}
	instanceType, whyNoType := agreedName(types, hasNoType)
	region, whyNoRegion := agreedName(regions, hasNoRegion)
	if whyNoType != "" {
		return poolName{}, whyNoType
	}
	return poolName{region: region, instanceType: instanceType}, whyNoRegion
}

// placeOfZone reads a zone's name or its ID. The region is empty for any other text.
func placeOfZone(zone string) (region string, isLocalZone bool) {
	parts := regionOfZone.FindStringSubmatch(zone)
	if parts == nil || parts[2] == "" {
		return catalog.RegionOfZoneID(zone)
	}
	return strings.ToLower(parts[1]), !plainZoneLetter.MatchString(parts[2])
}

// inLowerCaseIf leaves a name that is not one of AWS's as the file has it.
func inLowerCaseIf(kind poolColumn, name string) string {
	if kind.cell.MatchString(name) {
		return strings.ToLower(name)
	}
	return name
}

func agreedName(names []string, ifBlank stray) (string, stray) {
	differs := func(name string) bool { return !strings.EqualFold(name, names[0]) }
	switch {
	case len(names) == 0:
		return "", ""
	case slices.Contains(names, ""):
		return "", ifBlank
	case slices.ContainsFunc(names, isTotal):
		return "", isATotal
	case slices.ContainsFunc(names, differs):
		return "", disagrees
	case len(names[0]) > longestName:
		return "", isOverlong
	}
	return names[0], ""
}
