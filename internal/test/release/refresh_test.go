package release_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// No sandbox holds the reservations of a stored state, so it cannot be refreshed. This test applies the release's
// configuration afresh, and then takes away whatever that release would not have written.

func TestAReleasesStateRefreshesToNoChangeAndRestoresACount(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		w := testenv.NewWorkspace(t, testenv.AnyCLI())
		cloud := testenv.NewCloud(t, 1)
		client := ec2.NewFromConfig(cloud.Config(testenv.Production))
		w.Env = append(w.Env, cloud.Env()...)
		w.Configure(withOpenDates(cloud, testenv.Contents(t, dir, "main.tf")))
		w.Apply()
		dropLaterTags(t, cloud, client, strings.Fields(testenv.Contents(t, dir, "tags.txt")))
		state := asStoredBy(t, testenv.Contents(t, dir, "terraform.tfstate"), testenv.Contents(t, w.Dir, "terraform.tfstate"))
		w.Write("terraform.tfstate", state)
		cloud.Advance(testenv.Day)
		w.Settled()

		live := cloud.Live()
		isServing := func(h sandbox.Holding) bool { return h.Tags["capacity:name"] == "serving" }
		serving := live[slices.IndexFunc(live, isServing)]
		_, err := client.ModifyCapacityReservation(t.Context(), &ec2.ModifyCapacityReservationInput{
			CapacityReservationId: &serving.ID, InstanceCount: new(int32(serving.Total + 2)),
		})
		if err != nil {
			t.Fatal(err)
		}
		out := w.Apply()
		resizes := cloud.Ledger(sandbox.Resized)
		if len(resizes) != 2 || resizes[1].Count != -2 {
			t.Errorf("the count was not restored: %+v\n%s", resizes, out)
		}
		w.Settled()
	})
}

var (
	searchWindow = regexp.MustCompile(`(earliest_start|latest_end).*`)
	startDate    = regexp.MustCompile(`start_date .*`)
)

// withOpenDates keeps a stored configuration valid after its dates have passed.
func withOpenDates(cloud *testenv.Cloud, config string) string {
	config = searchWindow.ReplaceAllString(config, "")
	return startDate.ReplaceAllString(config, `start_date = "`+cloud.InDays(60)+`"`)
}

func dropLaterTags(t *testing.T, cloud *testenv.Cloud, client *ec2.Client, known []string) {
	t.Helper()
	for _, holding := range cloud.Live() {
		for key := range holding.Tags {
			if !strings.HasPrefix(key, "capacity:") || slices.Contains(known, key) {
				continue
			}
			input := &ec2.DeleteTagsInput{Resources: []string{holding.ID}, Tags: []ec2types.Tag{{Key: &key}}}
			if _, err := client.DeleteTags(t.Context(), input); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// stateFile has the parts of a state that Terraform needs.
type stateFile struct {
	Version   int             `json:"version"`
	Serial    int             `json:"serial"`
	Lineage   string          `json:"lineage"`
	Outputs   json.RawMessage `json:"outputs"`
	Resources []struct {
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Provider  string `json:"provider"`
		Instances []struct {
			Attributes   map[string]json.RawMessage `json:"attributes"`
			Identity     json.RawMessage            `json:"identity,omitempty"`
			Private      string                     `json:"private,omitempty"`
			Dependencies []string                   `json:"dependencies,omitempty"`
		} `json:"instances"`
	} `json:"resources"`
}

// asStoredBy cuts a current state down to the attributes and private records that a release's state has.
func asStoredBy(t *testing.T, releaseText, currentText string) string {
	t.Helper()
	var release, current stateFile
	if json.Unmarshal([]byte(releaseText), &release) != nil || json.Unmarshal([]byte(currentText), &current) != nil {
		t.Fatal("a state is not JSON")
	}
	known := map[string]map[string]json.RawMessage{}
	hasPrivate := map[string]bool{}
	for _, resource := range release.Resources {
		known[resource.Type] = resource.Instances[0].Attributes
		hasPrivate[resource.Type] = resource.Instances[0].Private != ""
	}
	for _, resource := range current.Resources {
		if !hasPrivate[resource.Type] {
			resource.Instances[0].Private = ""
		}
		maps.DeleteFunc(resource.Instances[0].Attributes, func(name string, _ json.RawMessage) bool {
			return known[resource.Type][name] == nil
		})
	}
	text, err := json.Marshal(current)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
