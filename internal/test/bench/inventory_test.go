package bench_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// BenchmarkInventory reads 100 accounts in 4 regions, with 50 ms added to every call.
// Each account has 5 reservations in each region, and 4 of those take a call for their users.
func BenchmarkInventory(b *testing.B) {
	const accounts, reservations = 100, 5
	regions := []string{"us-east-1", "us-east-2", "us-west-2", "eu-west-1"}
	for _, c := range []struct {
		name    string
		hanging int
	}{{"healthy", 0}, {"quarter_hangs", accounts / 4}} {
		b.Run(c.name, func(b *testing.B) {
			cloud := testenv.NewCloud(b, 1)
			ids := cloud.Fill(accounts, regions, reservations)
			cloud.Behave(func(behavior *sandbox.Behavior) { behavior.LatencyMS = 50 })
			var faults []sandbox.Fault
			for _, id := range ids[1 : 1+c.hanging] {
				faults = append(faults, sandbox.Fault{Account: id, Kind: sandbox.Hang, Times: -1})
			}
			cloud.Inject(faults...)

			binary := testenv.Binary(b)
			var stderr strings.Builder
			outputs := race(b, contender{name: "inventory", exit: min(c.hanging, 1), command: func() *exec.Cmd {
				cmd := exec.Command(binary, "inventory", "--organization", "--format", "json")
				cmd.Env = append(os.Environ(), cloud.Env()...)
				cmd.Stderr = &stderr
				return cmd
			}})
			var inv inventory.Inventory
			err := json.Unmarshal([]byte(outputs[0]), &inv)
			want := (accounts - c.hanging) * len(regions) * reservations
			if err != nil || len(inv.Holdings) != want || len(inv.Gaps) != c.hanging {
				b.Fatalf("got %d holdings of %d, and the gaps %v: %v", len(inv.Holdings), want, inv.Gaps, err)
			}
			if !strings.Contains(stderr.String(), "of 100 accounts") {
				b.Fatalf("it showed no progress: %q", stderr.String())
			}
		})
	}
}
