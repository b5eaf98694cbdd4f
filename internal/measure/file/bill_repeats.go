package file

import (
	"fmt"
	"hash/maphash"
	"math"
)

// MaxBillEntries bounds what is remembered of the pool's lines. An instance takes one for each 32 whole hours.
const MaxBillEntries = 12_000_000

// countedLines remembers which of the pool's lines and instance-hours have been counted, by their hashes.
type countedLines struct {
	// blocks are by instance and block of hours. onlyParts counts those that have no whole hour.
	blocks    map[uint64]billedHours
	onlyParts int
	// partHours has the share of an instance's hour that shorter lines have billed.
	partHours map[uint64]float64
	// lines has those shorter lines, and the lines that name no instance.
	lines   map[uint64]struct{}
	repeats int
}

// billedHours has a bit for each hour of a block that one line has billed in full, and for each that shorter ones have.
type billedHours struct{ whole, part uint32 }

const hoursInBlock = 32

func newCountedLines() countedLines {
	return countedLines{blocks: map[uint64]billedHours{}, partHours: map[uint64]float64{}, lines: map[uint64]struct{}{}}
}

func (c *countedLines) entries() int {
	return len(c.blocks) - c.onlyParts + len(c.partHours) + len(c.lines)
}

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
	block, bit := combine(instance, hour/hoursInBlock), uint32(1)<<(hour%hoursInBlock)
	instanceHour := combine(instance, hour)
	billed := c.blocks[block]
	if billed.whole&bit != 0 {
		c.repeats++
		return 0, nil
	}
	left := 1.0
	// The bit spares nearly every line a look in a map that is too big for the cache.
	if billed.part&bit != 0 {
		left = max(0, 1-c.partHours[instanceHour])
	}
	if instanceHours >= 1 {
		if billed.whole == 0 && billed.part != 0 {
			c.onlyParts--
		}
		c.blocks[block] = billedHours{whole: billed.whole | bit, part: billed.part}
		return left, nil
	}
	if c.isRepeat(b, row, start, instanceHours) {
		return 0, nil
	}
	if billed == (billedHours{}) {
		c.onlyParts++
	}
	c.blocks[block] = billedHours{whole: billed.whole, part: billed.part | bit}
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
