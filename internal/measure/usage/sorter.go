package usage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// MaxSeries is how many series a source may have.
const MaxSeries = 2_000_000

// MaxUnordered is how many samples can be out of order, unless they are nearly all repeats.
const MaxUnordered = 50_000_000

const (
	// mostSamplesHeld take 192 MiB.
	mostSamplesHeld = 12 << 20
	// fewestHeld are collected before the first look for repeats.
	fewestHeld = 1 << 8
	// seriesBits hold a number below MaxSeries.
	seriesBits = 21
)

// SampleSorter is a SampleSum that takes samples in any order. A repeated sample counts once, at its lowest.
//
// Its memory is bounded. When more samples come than it can hold, it keeps the earliest, and EndPass asks for
// all the samples again.
type SampleSorter struct {
	*SampleSum
	held []sample
	// mostHeld is a field so that a test can make it small.
	mostHeld int
	// This pass takes the places from one up to the other.
	from, until place

	offered, kept, conflicts int
}

// place orders samples by time and then by series. One number sorts faster than two, in half the memory.
type place uint64

const lastPlace place = math.MaxUint64

func placeOf(series int, at int64) place { return place(at)<<seriesBits | place(series) }
func (p place) at() int64                { return int64(p >> seriesBits) }
func (p place) series() int              { return int(p & (1<<seriesBits - 1)) }

type sample struct {
	place place
	// signed is the value. Usage is never negative, so the sign is free to say that another row had a higher one.
	signed float64
}

func (s sample) value() float64   { return math.Abs(s.signed) }
func (s sample) inConflict() bool { return math.Signbit(s.signed) }

// mergedWith is the lower of two samples of one place.
func (s sample) mergedWith(other sample) sample {
	if s.signed == other.signed && !other.inConflict() {
		return s
	}
	return sample{place: s.place, signed: math.Copysign(min(s.value(), other.value()), -1)}
}

// NewSampleSorter returns an empty sorter.
func NewSampleSorter() *SampleSorter {
	return &SampleSorter{SampleSum: NewSampleSum(), mostHeld: mostSamplesHeld, until: lastPlace}
}

// Add takes one sample.
func (s *SampleSorter) Add(series int, at int64, value float64) error {
	isFirstPass := s.from == 0
	if isFirstPass {
		s.offered++
	}
	if s.offered > MaxUnordered && s.until != lastPlace {
		return fmt.Errorf("rows are repeated or out of order, and the limit for such data is %d rows: "+
			"sort it by time and remove the repeats", MaxUnordered)
	}
	next := sample{place: placeOf(series, at), signed: math.Abs(value)}
	if len(s.held) > 0 && s.held[len(s.held)-1] == next {
		return nil
	}
	if len(s.held) == cap(s.held) {
		s.makeRoom()
	}
	if next.place >= s.from && next.place < s.until {
		s.held = append(s.held, next)
	}
	return nil
}

// Bytes is about how much memory the sorter holds.
func (s *SampleSorter) Bytes() int {
	const bytesInSample = 16
	return s.SampleSum.Bytes() + cap(s.held)*bytesInSample
}

// makeRoom merges the repeats. If that frees too little, it takes more memory or leaves samples to the next pass.
func (s *SampleSorter) makeRoom() {
	s.mergeRepeats()
	switch {
	case len(s.held) < cap(s.held)/2:
	case cap(s.held) < s.mostHeld:
		room := min(max(fewestHeld, 8*cap(s.held)), s.mostHeld)
		s.held = append(make([]sample, 0, room), s.held...)
	case len(s.held) > s.mostHeld*3/4:
		s.until = s.held[s.mostHeld*3/4].place
		s.held = s.held[:s.mostHeld*3/4]
	}
}

func (s *SampleSorter) mergeRepeats() {
	slices.SortFunc(s.held, func(a, b sample) int { return cmp.Compare(a.place, b.place) })
	merged := s.held[:0]
	for _, next := range s.held {
		last := len(merged) - 1
		if last >= 0 && merged[last].place == next.place {
			merged[last] = merged[last].mergedWith(next)
		} else {
			merged = append(merged, next)
		}
	}
	s.held = merged
}

// EndPass adds up the samples that are held. If others were left over, all must be added again.
func (s *SampleSorter) EndPass() (again bool, err error) {
	s.mergeRepeats()
	for _, next := range s.held {
		s.kept++
		if next.inConflict() {
			s.conflicts++
		}
		err := s.SampleSum.Add(next.place.series(), next.place.at(), next.value())
		if err != nil {
			return false, err
		}
	}
	s.held = s.held[:0]
	s.from, s.until = s.until, lastPlace
	return s.from != lastPlace, nil
}

// Series ends the sum and returns its hours. It follows the last EndPass.
func (s *SampleSorter) Series() (Series, error) {
	series, err := s.SampleSum.Series()
	if err != nil {
		return Series{}, err
	}
	repeats := s.offered - s.kept - s.conflicts
	if repeats > 0 {
		series.Caveats = append(series.Caveats,
			fmt.Sprintf("Repeats count once: %s left out.", words.Count(repeats, "row")))
	}
	if s.conflicts > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"Where rows share a time and labels but differ in value, only the lowest counts: %s left out. "+
				"If they should add up, give each series a label.", words.Count(s.conflicts, "row")))
	}
	return series, nil
}
