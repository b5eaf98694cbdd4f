package file

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// doubtPlaces says where rows of several regions or zones are added up, since nothing chooses among them.
func (r *reading) doubtPlaces(s *sheet) {
	if s.lacksNamedZones(r.pool.Zones) {
		s.caveats = append(s.caveats, "The file has its zones as IDs, and zones has names, which differ by account. "+
			"So all the region's zones count: give zones as IDs.")
	}
	isPlace := func(column int) bool {
		return ofRegions.fits(s.table, column) || ofZoneNames.fits(s.table, column) || ofZoneIDs.fits(s.table, column)
	}
	// Spend is of every region unless one is named.
	if slices.ContainsFunc(s.choosingColumns(), isPlace) || r.pool.CountsSpend() && r.pool.Region == "" {
		return
	}
	for _, column := range except(s.freeColumns(), s.amount.columns) {
		regions := regionsMentionedIn(distinctCells(s.cells(column)))
		if len(regions) > 1 {
			s.caveats = append(s.caveats, fmt.Sprintf("By %q, rows of several regions are added up (%s). "+
				"Capacity is held in one: name its rows in where.", s.header[column], listSome(regions)))
			return
		}
	}
}

// lacksNamedZones is true if the pool's zones are names, and the table has only IDs that nobody has chosen among.
func (s *sheet) lacksNamedZones(zones []string) bool {
	areNames := len(zones) > 0 && !slices.ContainsFunc(zones, zoneID.MatchString)
	ids := s.fitting(ofZoneIDs)
	isFromWhere := func(f columnFilter) bool { return !f.fromPool && slices.Contains(ids, f.column) }
	return areNames && len(ids) > 0 && len(s.fitting(ofZoneNames)) == 0 && !slices.ContainsFunc(s.filters, isFromWhere)
}

// regionsMentionedIn finds AWS's regions in such as prod-us-east-1, US West (Oregon) and euw1-az1.
func regionsMentionedIn(values []string) []string {
	var regions []string
	for _, value := range values[:min(len(values), testedCells)] {
		ofZone, _ := catalog.RegionOfZoneID(value)
		text := strings.ToLower(catalog.RegionSpelling(value))
		for _, region := range catalog.Regions["aws"] {
			if region == ofZone || strings.Contains(text, region) {
				regions = appendNew(regions, region)
			}
		}
	}
	return regions
}
