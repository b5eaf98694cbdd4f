package gate_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// listing is the JSON of an inventory that was taken when the made-up plans were made.
func listing(holdings ...inventory.Holding) string {
	text, _ := json.MarshalIndent(inventory.Inventory{
		FormatVersion: inventory.FormatVersion,
		MeasuredAt:    time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC),
		Accounts:      []string{"222222222222"},
		Regions:       []string{"us-east-1"},
		Gaps:          []inventory.Gap{},
		Holdings:      append([]inventory.Holding{}, holdings...),
	}, "", "  ")
	return string(text)
}

func listed(id string, count int) inventory.Holding {
	return inventory.Holding{
		ID: id, Account: "222222222222", Region: "us-east-1", Kind: inventory.Immediate, State: "active",
		InstanceType: "p5.48xlarge", ReservesCapacity: true, Count: count, Tags: map[string]string{"team": "a tag"},
	}
}

func named(name, text string) gate.Input {
	return gate.Input{Name: name, Content: strings.NewReader(text)}
}

// checkBeside judges a plan under a floor of four instances.
func checkBeside(t *testing.T, plan string, inventories ...gate.Input) gate.Result {
	settings := given(withFloor(4, "")["capacity.yaml"])
	return gate.Check(t.Context(), gate.Request{Plans: given(plan), Settings: settings, Inventories: inventories})
}

func TestAnInventoryAsPowerShellSavesIt(t *testing.T) {
	t.Parallel()
	text := strings.ReplaceAll(listing(listed("cr-a", 3)), "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		result := checkBeside(t, reserving(2), named("i.json", saved))
		if rules(result.Findings, gate.Deny) != "above_floor" || result.Pools[0].After != 5 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestAnInventoryThatCannotBeReadFailsClosed(t *testing.T) {
	t.Parallel()
	whole := listing(listed("cr-a", 1))
	for want, text := range map[string]string{
		"i.json is empty":                "\n",
		"i.json is cut short, at line 3": whole[:40],
		"i.json is not JSON, at line 1":  "ID  ACCOUNT  REGION\n",
		"after top-level value":          whole + whole,
		"i.json is not an inventory":     reserving(1),
		"holdings[0].count must be":      strings.Replace(whole, `"count": 1`, `"count": "1"`, 1),
	} {
		result := checkBeside(t, holding(1, "targeted"), named("i.json", text))
		if result.Readable() || !strings.Contains(result.Findings[0].Message, want) || result.Findings[0].Fix == "" {
			t.Errorf("got %+v, want %q", result.Findings, want)
		}
		_, err := gate.Export(t.Context(), "hcp", nil, nil, named("i.json", text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the export gives %v, want %q", err, want)
		}
	}
}

func TestEachHoldingCountsOnceHoweverItIsListed(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 1))
	for range 12 {
		// The plan manages cr-1, with 3 instances. Each row is in one inventory, or in both.
		want := 3
		var files [2][]inventory.Holding
		for i := range 1 + random.IntN(8) {
			row := listed(fmt.Sprintf("cr-%d", i+1), 1+random.IntN(5))
			if i > 0 && random.IntN(3) == 0 {
				row.Kind, row.SourceID = inventory.Slice, "cr-1"
			} else if i > 0 {
				want += row.Count
			}
			for _, file := range [][]int{{0}, {1}, {0, 1}}[random.IntN(3)] {
				files[file] = append(files[file], row)
			}
		}
		first, second := named("a.json", listing(files[0]...)), named("b.json", listing(files[1]...))
		result := checkBeside(t, holding(3, "targeted"), first, second)
		if result.Verdict != gate.Allow || result.Pools[0].After != float64(want) {
			t.Errorf("%+v gives %+v, want %d", files, result, want)
		}
	}
}

func TestConftestTakesAnInventoryAsItIs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	text := strings.Replace(listing(listed("cr-a", 3)), `"gaps": []`, `"gaps": [{"account": "222222222222"}]`, 1)
	files := gate.Files{
		"data/capacity.yaml":  []byte(withFloor(4, "")["capacity.yaml"]),
		"data/inventory.json": []byte(text),
		"plan.json":           []byte(reserving(2)),
	}
	if err := files.Save(dir, false); err != nil {
		t.Fatal(err)
	}
	result := checkBeside(t, reserving(2), named("inventory.json", text))
	if got := rules(result.Findings, gate.Deny); got != "above_floor weak_inventory" {
		t.Fatalf("denied by %q", got)
	}
	plan := filepath.Join(dir, "plan.json")
	sameFindings(t, result.Findings, conftest(t, filepath.Join(dir, "data"), plan)[plan])
}

func TestEachExportBuildsInAnInventory(t *testing.T) {
	t.Parallel()
	opa := testenv.Tool(t, "opa")
	// One host for each form: a source tree, a bundle and one file.
	for _, name := range []string{"conftest", "opa", "spacelift"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			settings := given(withFloor(4, "")["capacity.yaml"])
			files, err := gate.Export(t.Context(), name, settings, nil, named("i.json", listing(listed("cr-a", 3))))
			if err != nil || files.Save(dir, false) != nil {
				t.Fatal(err)
			}
			source := "--data=" + dir
			if name == "opa" {
				source = "--bundle=" + filepath.Join(dir, "bundle.tar.gz")
			}
			cmd := exec.CommandContext(t.Context(), opa, "eval", "--format=raw", "--stdin-input", source, hosts[name].query)
			cmd.Stdin = strings.NewReader(hosts[name].shape(t, reserving(2)))
			out, err := cmd.CombinedOutput()
			if err != nil || !strings.Contains(string(out), "5 instances, floor 4, 1 over") {
				t.Errorf("%v: %s", err, out)
			}
			for path, content := range files {
				if strings.Contains(string(content), `\"a tag\"`) {
					t.Errorf("%s has a holding's tags", path)
				}
			}
		})
	}
}

func TestTheActionTakesACommittedInventoryFromTheBaseBranch(t *testing.T) {
	t.Parallel()
	base := withFloor(4, "")
	base["inventory.json"] = listing(listed("cr-a", 3))
	// The author empties it, to no effect.
	p := newPullRequest(t, base, map[string]string{"inventory.json": listing()})
	p.run(1, reserving(2), "INVENTORY=inventory.json")
	p.says("Counts this state and inventory.json (account 222222222222")

	// A step of the job writes it.
	p.write(map[string]string{"inventory.json": listing(listed("cr-a", 2))})
	p.run(0, reserving(2), "INVENTORY=inventory.json")
	p.run(2, reserving(2), "INVENTORY=absent.json")
}

func TestTheActionLetsABrokenInventoryBeReplaced(t *testing.T) {
	t.Parallel()
	base := withFloor(4, "")
	base["inventory.json"] = "{"
	p := newPullRequest(t, base, map[string]string{"inventory.json": listing()})
	p.run(2, reserving(1), "INVENTORY=inventory.json")
	p.run(0, holding(1, "targeted"), "INVENTORY=inventory.json")
	p.says("goes to the settings' reviewers")
}
