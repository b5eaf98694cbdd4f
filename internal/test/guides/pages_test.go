package guides_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// onBothCLIs are the pages that a newcomer follows step by step.
var onBothCLIs = []string{"tutorial", "fleet"}

func TestPages(t *testing.T) {
	for _, p := range writtenPages(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			follow := func(t *testing.T, w *testenv.Workspace) { newReader(t, w, p).follow() }
			if slices.Contains(onBothCLIs, p.name) {
				testenv.EachCLI(t, follow)
			} else {
				follow(t, testenv.NewWorkspace(t, testenv.AnyCLI()))
			}
		})
	}
}

// follow does with each snippet what doc.go says.
func (r *reader) follow() {
	snippets := r.page.snippets()
	if len(snippets) == 0 {
		return
	}
	r.begin(snippets)
	for _, s := range snippets {
		isOutput := s.language == "text" && !s.has("title") && !s.has("included") || s.has("output")
		switch {
		case s.has("diagram"):
		case s.has("tested-by"):
			checkTestExists(r.t, s, s.words["tested-by"])
		case s.has("title"):
			r.save(s)
		case isOutput:
			r.checkOutput(s)
		case s.has("included"):
			checkIncludeIsTested(r.t, s)
		case s.language == "sh":
			r.run(s)
		case s.language == "terraform", s.language == "hcl":
			r.planAlone(s)
		case s.language == "yaml":
			r.checkSettings(s)
		default:
			r.t.Errorf("%s is run by no test. doc.go says how to mark it", s.where)
		}
	}
	if len(r.unread) > 0 {
		r.t.Errorf("no command reads %s", strings.Join(r.unread, " or "))
	}
	r.runHidden("check.sh")
}
