package adopt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// overwrite is "capacity adopt > main.tf", in which the shell empties the file first.
func (u *user) overwrite(code int, args ...string) string {
	u.t.Helper()
	u.write("main.tf", "")
	output := u.capacity(code, append([]string{"adopt"}, args...)...).stdout
	u.write("main.tf", output)
	return output
}

func TestOverwritingTheFirstOutputCancelsNothing(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	web := c.reserve(tags{"Name": "web"})
	c.lend(c.reserve(tags{"Name": "lab"}), 1)
	c.share("web", false, testenv.Staging, web.arn)
	c.group("web", nil, web.arn)
	c.reserve(tags{"capacity:name": "in another state"})
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	u := userIn(t, w, cloud)
	first := u.adopt().stdout
	w.Configure(first)
	w.Apply()

	wantAddresses(t, u.overwrite(0), addresses(first)...)
	w.Settled()

	contains(t, u.overwrite(1, "--id", web.id), "declares them: # capacity_loan.lab # capacity_reservation.lab # An")
	w.Refuses("An apply may cancel capacity", "plan")
	const stop = `stop "An apply may cancel capacity.`
	contains(t, u.overwrite(1, "--into", "."), stop)
	contains(t, u.overwrite(2, "--region", "virginia"), stop)

	// This is where Terraform notes a backend, whose state is not at hand.
	u.write(filepath.Join(".terraform", "terraform.tfstate"), `{"version": 3, "backend": {}}`)
	contains(t, u.overwrite(1), stop, "a state that could not be read")
	u.overwrite(0, "--lost-state")
}

func TestTwoAccountsWithOneAddressPassTheGate(t *testing.T) {
	t.Parallel()
	for name, flagsFor := range map[string]func(account string) []string{
		"by other addresses": func(string) []string { return nil },
		"by their folders":   func(account string) []string { return []string{"--waiver-plan", account + "/*"} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cloud := testenv.NewCloud(t, 1)
			top := newUser(t, cloud)
			waivers := filepath.Join(top.dir, "adopted.yaml")
			check := []string{"check", "--settings", waivers}
			for _, account := range []string{testenv.Production, testenv.Staging} {
				open := func(r *request) { r.InstanceMatchCriteria = "open" }
				newConsole(t, cloud, account).reserve(tags{"Name": "training"}, open)
				w := testenv.NewWorkspace(t, testenv.AnyCLI())
				u := userIn(t, w, cloud)
				u.env = []string{"AWS_ACCESS_KEY_ID=" + account}
				w.Env = append(w.Env, u.env...)
				flags := append(flagsFor(account), "--waivers", waivers)
				configuration := u.adopt(flags...).stdout
				wantAddresses(t, u.adopt(flags...).stdout, addresses(configuration)...)
				w.Configure(configuration)
				if err := os.Mkdir(filepath.Join(top.dir, account), 0o700); err != nil {
					t.Fatal(err)
				}
				plan := "./" + account + "/plan.json"
				top.write(plan, testenv.Contents(t, w.PlanJSON()))
				check = append(check, plan)
			}
			out := top.capacity(0, check...).stdout
			if strings.Count(out, "WAIVE [untargeted]") != 2 || strings.Contains(out, "unused_waiver") {
				t.Errorf("each reservation should have its waiver:\n%s", out)
			}
		})
	}
}

func TestATagWithADecomposedAccentCanChangeAndGo(t *testing.T) {
	t.Parallel()
	const decomposed, composed = "e\u0301quipe", "\u00e9quipe"
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	c.reserve(tags{"Name": "web", decomposed: "ml"})
	c.reserve(tags{"Name": "both", decomposed: "other", composed: "ml"})
	c.group("gpus", tags{decomposed: "ml"})
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	configuration := userIn(t, w, cloud).adopt("--tag", decomposed).stdout

	w.Configure(strings.ReplaceAll(configuration, `"ml"`, `"vision"`))
	w.Apply()
	w.Settled()
	if got := cloud.Live()[0].Tags; got[decomposed] != "vision" || got[composed] != "" {
		t.Errorf("the key should stay as AWS had it, and the tags are %+q", got)
	}

	w.Configure(strings.ReplaceAll(configuration, composed, "team"))
	w.Apply()
	w.Settled()
	for _, holding := range cloud.Live() {
		if holding.Tags[decomposed]+holding.Tags[composed] != "" {
			t.Errorf("the tag is still in %+q", holding.Tags)
		}
	}
}
