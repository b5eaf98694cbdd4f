package guides_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$")

// guide is a page's shell blocks as one script, and the lines that its text blocks show of the output.
type guide struct {
	script string
	shown  []string
}

func readGuide(t *testing.T, name string) guide {
	var g guide
	page := testenv.Contents(t, testenv.Root(), "templates", "guides", name+".md.tmpl")
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			g.script += block[2]
		} else {
			g.shown = slices.AppendSeq(g.shown, strings.Lines(block[2]))
		}
	}
	return g
}

// follow runs the guide on a sandbox, and wants each line that it shows, in that order.
func (g guide) follow(s *shell, cloud *testenv.Cloud) {
	s.t.Helper()
	out := s.run(strings.ReplaceAll(g.script, "http://127.0.0.1:4599", cloud.URL))
	rest := out
	for _, line := range g.shown {
		var found bool
		_, rest, found = strings.Cut(rest, strings.TrimSpace(line))
		if !found {
			s.t.Fatalf("the guide shows %q, and the output is:\n%s", line, out)
		}
	}
}

func TestTheFirstDayWithManyAccounts(t *testing.T) {
	g := readGuide(t, "fleet")
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.Staged(t, "fleet")
		before := cloud.Live()
		purchases := cloud.Purchases()
		s := newShell(t, w.Dir)
		s.link("curl", testenv.Tool(t, "curl"))
		s.link("terraform", w.Command().Path)
		s.env = append(s.env, w.Env...)

		g.follow(s, cloud)

		same := func(a, b sandbox.Holding) bool { return a.ID == b.ID && a.Total == b.Total }
		if cloud.Purchases() != purchases || !slices.EqualFunc(before, cloud.Live(), same) {
			t.Errorf("the guide changed what is held, from\n%+v\nto\n%+v", before, cloud.Live())
		}
	})
}
