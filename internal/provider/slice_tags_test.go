package provider_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// sliceTags gives a slice's tags, but for those that the provider keeps on every slice.
func (s story) sliceTags(name string) map[string]string {
	id := s.id(name)
	for _, holding := range s.cloud.Live() {
		if holding.ID == id {
			maps.DeleteFunc(holding.Tags, func(key, _ string) bool {
				return key == "capacity:source" || key == "capacity:slice" || key == "capacity:reshaped"
			})
			return holding.Tags
		}
	}
	return nil
}

func (s story) sliceHas(name, want string) {
	s.t.Helper()
	if got := fmt.Sprint(s.sliceTags(name)); got != "map["+want+"]" {
		s.t.Fatalf("the slice %s has %s, not %s", name, got, want)
	}
}

func (s story) tagOutside(id, key, value string) {
	tags := []ec2types.Tag{{Key: &key, Value: &value}}
	_, err := s.outside.CreateTags(s.t.Context(), &ec2.CreateTagsInput{Resources: []string{id}, Tags: tags})
	s.must(err)
}

func (s story) untagOutside(id, key string) {
	tags := []ec2types.Tag{{Key: &key}}
	_, err := s.outside.DeleteTags(s.t.Context(), &ec2.DeleteTagsInput{Resources: []string{id}, Tags: tags})
	s.must(err)
}

func teamsWith(slices string, arguments ...string) string {
	return hcl(`resource "capacity_topology" "teams"`,
		append([]string{"source_id = capacity_reservation.serving.id", "slices = { " + slices + " }"}, arguments...)...)
}

func TestSlicesTakeTheirSourcesTags(t *testing.T) {
	const provider = `provider "capacity" {
  default_tags { tags = { env = "default", project = "default" } }
  ignore_tags { keys = ["scanner"] }
}
`
	const two = `a = { instance_count = 1, share_with = ["222222222222"], tags = { team = "a" } }, b = { instance_count = 1 }`
	stories{
		"in layers, and follow every change in one apply": func(s story) {
			source := serving(`tags = { project = "llm", team = "platform", cost = "1" }`)
			s.apply(provider + source + teamsWith(two, `tags = { cost = "2" }`))
			s.sliceHas("a", "cost:2 env:default project:llm team:a")
			s.sliceHas("b", "cost:2 env:default project:llm team:platform")

			// Another tool's tags neither spread nor go, and what was changed outside is put back.
			s.tagOutside(s.id("serving"), "scanner", "source")
			s.tagOutside(s.id("b"), "note", "kept")
			s.Settled()
			s.tagOutside(s.id("a"), "team", "wrong")
			s.untagOutside(s.id("b"), "project")
			s.run("apply", "-auto-approve")
			s.sliceHas("a", "cost:2 env:default project:llm team:a")
			s.sliceHas("b", "cost:2 env:default note:kept project:llm team:platform")

			s.apply(provider + serving(`tags = { team = "infra" }`) + teams(strings.Replace(two, "team", "own", 1)))
			s.sliceHas("a", "env:default own:a project:default team:infra")
			s.sliceHas("b", "env:default note:kept project:default team:infra")
			s.Settled()
			s.ledgerHas(2, sandbox.Split, sandbox.Moved)
		},
	}.onEachCLI(t)
}

// asBeforeSliceTags takes out of the state what a topology did not store before its slices had tags.
func (s story) asBeforeSliceTags() {
	type object = map[string]json.RawMessage
	edit := func(text json.RawMessage, change func(object)) json.RawMessage {
		var fields object
		s.must(json.Unmarshal(text, &fields))
		change(fields)
		edited, err := json.Marshal(fields)
		s.must(err)
		return edited
	}
	editEach := func(text json.RawMessage, change func(object)) json.RawMessage {
		var items []json.RawMessage
		s.must(json.Unmarshal(text, &items))
		for i := range items {
			items[i] = edit(items[i], change)
		}
		edited, err := json.Marshal(items)
		s.must(err)
		return edited
	}
	instance := func(instance object) {
		delete(instance, "private")
		instance["attributes"] = edit(instance["attributes"], func(attributes object) {
			delete(attributes, "inherit_tags")
			attributes["slices"] = edit(attributes["slices"], func(slices object) {
				for name := range slices {
					slices[name] = edit(slices[name], func(slice object) { delete(slice, "tags_all") })
				}
			})
		})
	}
	stored := testenv.Contents(s.t, s.Dir, "terraform.tfstate")
	s.Write("terraform.tfstate", string(edit([]byte(stored), func(state object) {
		state["resources"] = editEach(state["resources"], func(resource object) {
			if string(resource["type"]) == `"capacity_topology"` {
				resource["instances"] = editEach(resource["instances"], instance)
			}
		})
	})))
}

func TestSliceTagsInHarderCases(t *testing.T) {
	const one = `a = { instance_count = 1 }`
	team := func(value string) string { return serving("tags = { team = " + value + " }") }
	stories{
		"the source's are not known until apply, or there is no refresh": func(s story) {
			s.apply(team(`"a"`) + teams(one))
			s.apply(team("terraform_data.late.output") + teams(one) + unknown(1, `"b"`))
			s.sliceHas("a", "team:b")
			s.apply(team(`"c"`)+teams(one), "-refresh=false")
			s.sliceHas("a", "team:c")
			s.apply(team(`"c"`) + teams(`a = { instance_count = 1, tags = { x = terraform_data.late.output } }`) + unknown(2, `"d"`))
			s.sliceHas("a", "team:c x:d")
			s.Settled()
		},
		"a state from before slices had them": func(s story) {
			s.apply(team(`"a"`) + teamsWith(one, `tags = { own = "x" }`, "inherit_tags = false"))
			s.sliceHas("a", "own:x")
			s.tagOutside(s.id("a"), "team", "by hand")
			s.asBeforeSliceTags()
			s.Configure(team(`"a"`) + teamsWith(one, `tags = { own = "x" }`))
			s.run("plan", "-refresh=false", "-detailed-exitcode")
			s.says(s.run("apply", "-auto-approve"), "0 to add, 1 to change, 0 to destroy", `takes its source's tag "team"`)
			s.sliceHas("a", "own:x team:a")
			s.Settled()
			s.ledgerHas(1, sandbox.Split, sandbox.Moved)
		},
		"an import": func(s story) {
			config := team(`"a"`) + teamsWith(one+`, b = { instance_count = 1, tags = { team = "b" } }`, `tags = { all = "x" }`)
			s.apply(config)
			s.run("state", "rm", topologyAddress)
			s.run("import", topologyAddress, s.id("serving"))
			s.Settled()
		},
		"there is no room for them all": func(s story) {
			many := func(prefix string, count int) string {
				return fmt.Sprintf(`tags = { for i in range(%d) : "%s${i}" => "x" }`, count, prefix)
			}
			out := s.apply(serving(many("source", 9)) + teamsWith(one, many("topology", 40)))
			s.says(out, `The slice "a" has no room`, `goes without ["source8"]`)
			s.Settled()
			s.planRefuses(serving()+teamsWith(`a = { instance_count = 1, `+many("own", 9)+` }`, many("topology", 40)),
				`the slice "a" has 49. Remove 1.`)
		},
	}.onOneCLI(t)
}
