package file

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Places says where the rows that count for a pool ran.
type Places struct {
	// HasZones is true if a column says which zone a row is of, so that the pool's zones narrow the rows.
	HasZones bool
	// Regions are the first few values of RegionColumn, in the rows that count. With several, they are added up.
	RegionColumn string
	Regions      []string
}

// Places reads no more than the top of each file, unless a column of regions is one that the pool does not choose by.
func (s Spec) Places(ctx context.Context, pool usage.Pool) (Places, error) {
	paths, err := s.paths()
	if err != nil {
		return Places{}, err
	}
	places := Places{HasZones: true}
	r := newReading(s, pool, usage.Window{}, paths, &lessons{dateOrder: s.DateOrder})
	for _, path := range paths {
		sheet, err := r.identify(source{ctx: ctx, path: path, progress: func(int64) {}})
		if err != nil {
			return Places{}, err
		}
		// A bill is always narrowed to the pool's region or zones.
		if sheet.bill != nil {
			continue
		}
		zones := slices.Concat(sheet.named(zoneColumn), sheet.fitting(ofZoneNames), sheet.fitting(ofZoneIDs))
		isByZone := slices.ContainsFunc(zones, sheet.filtersBy) && !sheet.lacksNamedZones(pool.Zones)
		places.HasZones = places.HasZones && isByZone
		err = places.addRegions(sheet)
		if err != nil {
			return Places{}, err
		}
	}
	return places, nil
}

func (p *Places) addRegions(s *sheet) error {
	columns := slices.Concat(s.named(foreignRegionName), s.fitting(ofRegions), s.placingZoneIDs())
	if len(columns) == 0 || s.filtersBy(columns[0]) {
		return nil
	}
	column := columns[0]
	p.RegionColumn = s.header[column]
	// Only the columns that have a role are read.
	s.split = &split{regions: []int{column}, label: none, measure: none}
	return s.eachRow(s.sieve(), func(row []string, cells int) error {
		if cells < s.cellsNeeded() || len(p.Regions) == mostOthersListed || !s.passesFilters(row) {
			return nil
		}
		ofZone, _ := catalog.RegionOfZoneID(row[column])
		region := cmp.Or(ofZone, catalog.RegionSpelling(cellIn(row, column)))
		isNew := !slices.ContainsFunc(p.Regions, func(seen string) bool { return strings.EqualFold(seen, region) })
		if isNew && region != "" && !isTotal(region) && !isNote(row, s.timeColumns()[0]) {
			p.Regions = append(p.Regions, strings.Clone(region))
		}
		return nil
	})
}
