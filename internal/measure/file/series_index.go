package file

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// seriesIndex numbers the series of a file by their labels. Labels that differ only in case are one series.
// It keeps hashes, so that its memory does not grow with the labels' length.
type seriesIndex struct {
	byLabels map[uint64]int32
	all      []labelledSeries
	// latest is the series of the row before.
	latest int32
}

type labelledSeries struct {
	// labels is their hash, as they were first written. owner is that of those which are not vague.
	labels, owner uint64
	// samples is a hash of all its samples, in any order.
	samples    uint64
	firstValue float64
	// next is the series that came after this one last time.
	next            int32
	isTotal, varies bool
}

func (x *seriesIndex) numberOf(s *sheet, row []string, value float64) (int, error) {
	labels := hashOf(row, s.labels)
	// Series mostly come in the same order at each time, and a guess that is right spares the map.
	if len(x.all) > 0 {
		guess := x.all[x.latest].next
		if x.all[guess].labels == labels {
			x.latest = guess
			return int(guess), nil
		}
	}
	number, known := x.byLabels[labels]
	if !known {
		if len(x.all) == usage.MaxSeries || len(x.byLabels) > 2*usage.MaxSeries {
			return 0, fmt.Errorf(
				"there are over %d series, which is the limit: set label_columns to the columns that name a series",
				usage.MaxSeries)
		}
		number = x.addSpelling(s, row, labels, value)
	}
	x.all[x.latest].next = number
	x.latest = number
	return int(number), nil
}

func (x *seriesIndex) addSpelling(s *sheet, row []string, labels uint64, value float64) int32 {
	series := labelledSeries{labels: labels, firstValue: value}
	inLowerCase := uint64(0)
	for _, column := range s.labels {
		label := maphash.String(hashSeed, strings.ToLower(catalog.Spelling(row[column])))
		inLowerCase = combine(inLowerCase, label)
		series.isTotal = series.isTotal || isTotal(row[column])
		if !slices.Contains(s.vagueLabels, column) {
			series.owner = combine(series.owner, label)
		}
	}
	number, known := x.byLabels[inLowerCase]
	if !known {
		number = int32(len(x.all))
		x.all = append(x.all, series)
	}
	x.byLabels[labels] = number
	x.byLabels[inLowerCase] = number
	return number
}

func (s *labelledSeries) remember(at int64, value float64) {
	hash := combine(uint64(at), math.Float64bits(value))
	// To multiply the hash by itself makes the sum depend on which value came at which time.
	s.samples += combine(hash, hash) * (hash | 1)
	s.varies = s.varies || value != s.firstValue
}

// copies finds the series that rise and fall exactly as an earlier one does, and have the same owner.
// A replica of a server or an exporter gives such a series, under whatever label. Two that never change may be two
// full nodes, so they are not taken for copies.
func (x *seriesIndex) copies() map[int]bool {
	copies := map[int]bool{}
	seen := map[uint64]bool{}
	for number, series := range x.all {
		if !series.varies || series.isTotal {
			continue
		}
		identity := combine(series.owner, series.samples)
		if seen[identity] {
			copies[number] = true
		}
		seen[identity] = true
	}
	return copies
}
