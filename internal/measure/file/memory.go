package file

import (
	"runtime/debug"
	"sync"
)

const (
	// memoryLimit makes the collector work harder before the process nears 1 GiB. The limits on input keep
	// what is in use below it.
	memoryLimit = 800 << 20
	// garbagePercent lets a small heap grow between collections, since every row leaves garbage behind.
	garbagePercent = 300
)

var oneReading sync.Mutex

// boundMemory waits for any other reading in the process, as Terraform reads ten data sources at once.
// Each already uses every core, so they lose little by taking turns.
func boundMemory() (release func()) {
	oneReading.Lock()
	limitBefore := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limitBefore, memoryLimit))
	percentBefore := debug.SetGCPercent(garbagePercent)
	return func() {
		debug.SetGCPercent(percentBefore)
		debug.SetMemoryLimit(limitBefore)
		oneReading.Unlock()
	}
}
