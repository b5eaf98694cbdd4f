package file

import (
	"runtime/debug"
	"sync"
)

// memoryLimit makes the collector work harder before the process nears 1 GiB. The limits on input keep what is in
// use below it.
const memoryLimit = 800 << 20

var oneReading sync.Mutex

// boundMemory waits for any other reading in the process, as Terraform reads ten data sources at once.
// Each already uses every core, so they lose little by taking turns.
func boundMemory() (release func()) {
	oneReading.Lock()
	limitBefore := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limitBefore, memoryLimit))
	return func() {
		debug.SetMemoryLimit(limitBefore)
		oneReading.Unlock()
	}
}
