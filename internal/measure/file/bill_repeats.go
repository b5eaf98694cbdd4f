package file

import (
	"fmt"
	"hash/maphash"
	"math"
)

// MaxBillEntries bounds what is remembered of the pool's lines. An instance takes one for each 64 whole hours.
const MaxBillEntries = 12_000_000

// countedLines remembers which of the pool's lines and instance-hours have been counted, by their hashes.
type countedLines struct {
	// wholeHours has a bit for each hour that one line has billed in full, by instance and block of 64 hours.
	wholeHours map[uint64]uint64
	// partHours has the share of an instance's hour that shorter lines have billed.
	partHours map[uint64]float64
	// lines has those shorter lines, and the lines that name no instance.
	lines   map[uint64]struct{}
	repeats int
}

func newCountedLines() countedLines {
	return countedLines{wholeHours: map[uint64]uint64{}, partHours: map[uint64]float64{}, lines: map[uint64]struct{}{}}
}

func (c *countedLines) entries() int { return len(c.wholeHours) + len(c.partHours) + len(c.lines) }

// uncounted is the part of a line that no earlier line has counted.
func (c *countedLines) uncounted(b *billColumns, row []string, start int64, instanceHours float64) (float64, error) {
	if c.entries() > MaxBillEntries {
		return 0, fmt.Errorf("the pool has over %d lines that are not whole instance-hours, which is the limit: "+
			"export a shorter period, or use the athena source", MaxBillEntries)
	}
	id := b.instanceID(row)
	if id == "" {
		if c.isRepeat(b, row, start, instanceHours) {
			return 0, nil
		}
		return instanceHours, nil
	}

	// An instance runs for at most an hour in an hour, however many lines bill it.
	instance, hour := maphash.String(hashSeed, id), uint64(start/hourSeconds)
	block, bit := combine(instance, hour/64), uint64(1)<<(hour%64)
	instanceHour := combine(instance, hour)
	if c.wholeHours[block]&bit != 0 {
		c.repeats++
		return 0, nil
	}
	left := max(0, 1-c.partHours[instanceHour])
	if instanceHours >= 1 {
		c.wholeHours[block] |= bit
		return left, nil
	}
	if c.isRepeat(b, row, start, instanceHours) {
		return 0, nil
	}
	c.partHours[instanceHour] += instanceHours
	return min(instanceHours, left), nil
}

func (c *countedLines) isRepeat(b *billColumns, row []string, start int64, instanceHours float64) bool {
	line := combine(combine(hashOf(row, b.identity), uint64(start)), math.Float64bits(instanceHours))
	_, seen := c.lines[line]
	if seen {
		c.repeats++
	}
	c.lines[line] = struct{}{}
	return seen
}
