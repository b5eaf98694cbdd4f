package cli_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func inventorySandbox(t *testing.T) *testenv.Cloud {
	cloud := testenv.Staged(t, "fleet")
	nowhere := filepath.Join(t.TempDir(), "none")
	isolated := []string{"AWS_CONFIG_FILE=" + nowhere, "AWS_SHARED_CREDENTIALS_FILE=" + nowhere, "AWS_PROFILE="}
	for _, entry := range append(cloud.Env(), isolated...) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return cloud
}

func runInventory(ctx context.Context, cloud *testenv.Cloud, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = cli.Run(ctx, append([]string{"inventory"}, args...), cli.Env{Stdout: &out, Stderr: &errs, Now: cloud.Now})
	return code, out.String(), errs.String()
}

func TestInventoryWritesEachFormat(t *testing.T) {
	cloud := inventorySandbox(t)
	code, stdout, _ := runInventory(t.Context(), cloud, "--alert-rules")
	if code != 0 || !strings.Contains(stdout, "alert: CapacityIdle") || len(cloud.Calls()) > 0 {
		t.Errorf("--alert-rules exited with %d after %d calls", code, len(cloud.Calls()))
	}
	for format, want := range map[string]string{
		"table": "$727,080", "json": `"monthly_cost": 727080`, "csv": ",168192", "markdown": "| ", "html": "<html",
		"prometheus": "capacity_inventory_monthly_cost_dollars 727080",
	} {
		code, stdout, stderr := runInventory(t.Context(), cloud, "--organization", "--format", format)
		if code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s exited with %d: %s%s", format, code, stdout, stderr)
		}
	}
}

func TestInventoryWithAGapStillWritesItsFile(t *testing.T) {
	cloud := inventorySandbox(t)
	cloud.Inject(sandbox.Fault{Account: testenv.Research, Kind: sandbox.Deny, Times: -1})
	path := filepath.Join(t.TempDir(), "inventory.json")
	code, stdout, stderr := runInventory(t.Context(), cloud,
		"--accounts", "3333-3333-3333, 111111111111", "--role", "Reader", "--format", "json", "--output", path)
	named := strings.Contains(stderr, "account 333333333333: everything (denied)")
	if code != 1 || stdout != "" || !named || !strings.Contains(stderr, "333333333333:role/Reader") {
		t.Errorf("it exited with %d: %s%s", code, stdout, stderr)
	}
	var inv inventory.Inventory
	text, _ := os.ReadFile(path)
	err := json.Unmarshal(text, &inv)
	if err != nil || len(inv.Gaps) != 1 || len(inv.Holdings) == 0 {
		t.Fatalf("got %s: %v", text, err)
	}
	if file, _ := os.Stat(path); file.Mode().Perm()&0o004 == 0 {
		t.Errorf("another user cannot read a file of mode %v", file.Mode())
	}
}

func TestAnInterruptedInventoryLeavesTheOldFile(t *testing.T) {
	cloud := inventorySandbox(t)
	path := filepath.Join(t.TempDir(), "inventory.txt")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, action := range []string{"ListAccounts", "DescribeCapacityReservations", "GetProducts"} {
		ctx, interrupt := context.WithCancel(t.Context())
		cloud.Intercept(func(call sandbox.Call) sandbox.FaultKind {
			if call.Action == action {
				interrupt()
			}
			return ""
		})
		code, stdout, stderr := runInventory(ctx, cloud, "--organization", "--output", path)
		interrupt()
		text, _ := os.ReadFile(path)
		if code != 2 || stdout != "" || string(text) != "old" || !strings.Contains(stderr, "interrupted") {
			t.Errorf("at %s it exited with %d, and left %q: %s", action, code, text, stderr)
		}
	}
}

func TestInventoryRefusesBadFlagsBeforeReading(t *testing.T) {
	cloud := inventorySandbox(t)
	folder := t.TempDir()
	for want, args := range map[string][]string{
		"write 012345678901": {"--accounts", "12345678901"},
		"names no account":   {"--accounts", ""},
		"not both":           {"--accounts", testenv.Staging, "--organization"},
		"add --accounts":     {"--role", "Reader"},
		"with commas":        {"--accounts", testenv.Staging, testenv.Research},
		"tag:KEY":            {"--group-by", "tag:"},
		"above zero":         {"--timeout", "0"},
		"has no region":      {"--region", "us-eats-1"},
		"there is no folder": {"--output", filepath.Join(folder, "missing", "file")},
		"name a file":        {"--output", folder},
	} {
		code, stdout, stderr := runInventory(t.Context(), cloud, args...)
		if code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q exited with %d: %s", args, code, stderr)
		}
	}
	if read := cloud.Calls("DescribeCapacityReservations"); len(read) > 0 {
		t.Errorf("it read %v", read)
	}
}
