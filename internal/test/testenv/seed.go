package testenv

import (
	"flag"
	"testing"
)

// RunSeeded runs a package's tests isolated, with property tests on a fixed seed. -rapid.seed picks another.
func RunSeeded(m *testing.M) {
	Isolate()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		// The flags exist only in packages that have property tests.
		_ = flag.Set(name, value)
	}
	m.Run()
}
