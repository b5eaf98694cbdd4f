package bench_test

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// BenchmarkAdopt writes the configuration for the 2,000 reservations of the large scenario.
func BenchmarkAdopt(b *testing.B) {
	cloud, binary := testenv.Staged(b, "large"), testenv.Binary(b)
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), binary, "adopt", "--lost-state")
		cmd.Env = append(os.Environ(), cloud.Env()...)
		out, err := cmd.Output()
		if imports := bytes.Count(out, []byte("\nimport {")); err != nil || imports != 2000 {
			b.Fatalf("it wrote %d import blocks: %v", imports, err)
		}
	}
}
