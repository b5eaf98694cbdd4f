package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/report"
)

const hostile = "a|b\n# c <img src=x> [d](https://example.invalid) www.example.invalid @everyone ```\r::error::e \x1b[2J ![f](g) **h** `i`"

func resultWith(text string, findings int) gate.Result {
	figure := &gate.Figure{After: 1, Change: 1, Sources: []string{text}, Basis: text, Partial: true, Unpriced: []string{text}}
	pool := gate.Pool{
		Key: "k", Label: text, Changed: true, Unit: "gpu", Origin: "author", Evidence: text, Caveats: []string{text},
		Holders: []gate.Holder{{Plan: text, Address: text, Account: text}, {Source: "held_elsewhere", Owner: text}},
		Counted: []string{text}, NotCounted: []string{text}, Cost: gate.Costs{Monthly: figure},
	}
	result := gate.Result{
		Verdict: gate.Deny, Waivers: []gate.Waiver{{Rule: "untargeted", Address: text, Reason: text}},
		Pools: []gate.Pool{pool}, Cost: gate.Costs{Monthly: figure, NonCancellable: figure},
		Slices: []gate.SliceMove{{Plan: text, Address: text, Pool: "k", Changes: []gate.SliceChange{{Slice: text}}}},
		Plans:  []string{text + "1", text + "2"}, Unsized: []string{text},
	}
	for range findings {
		result.Findings = append(result.Findings, gate.Finding{
			Rule: "above_floor", Severity: gate.Deny, Plan: text, Address: text,
			Message: text, Remedy: text, Fix: text, Waivers: []string{text},
		})
	}
	return result
}

func rendered(t *testing.T, write func(io.Writer) error) string {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func somewhere(gate.Finding) locate.Place { return locate.Place{File: "a,b:c d.tf", Line: 3} }

// tags lists the elements that GitHub's flavour of Markdown makes of a text.
func tags(t *testing.T, markdown string) string {
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	page := rendered(t, func(w io.Writer) error { return converter.Convert([]byte(markdown), w) })
	return fmt.Sprint(regexp.MustCompile(`<\w+`).FindAllString(page, -1))
}

func TestUsersTextMakesNoMarkdown(t *testing.T) {
	markdown := func(text string) string {
		return rendered(t, func(w io.Writer) error { return report.Markdown(w, resultWith(text, 1)) })
	}
	if got, want := tags(t, markdown(hostile)), tags(t, markdown("tame")); got != want || !strings.Contains(want, "<table") {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	page := rendered(t, func(w io.Writer) error { return report.Markdown(w, resultWith(strings.Repeat("<", 100_000), 300)) })
	if len(page) > report.MaxMarkdownBytes || !strings.Contains(page, "300 denials") || !strings.Contains(page, "more are left out") {
		t.Errorf("got %d bytes: %.300s", len(page), page)
	}
}

func TestUsersTextMakesNoWorkflowCommand(t *testing.T) {
	out := rendered(t, func(w io.Writer) error { return report.GitHub(w, resultWith(hostile, 1), somewhere) })
	tame := rendered(t, func(w io.Writer) error { return report.GitHub(w, resultWith("tame", 1), somewhere) })
	if strings.Count(out, "\n") != strings.Count(tame, "\n") || strings.Count(out, "\n:") != 0 || strings.ContainsAny(out, "\r\x1b") || !strings.HasPrefix(out, "::error file=a%2Cb%3Ac d.tf,line=3,") {
		t.Errorf("got %q", out)
	}
}

func TestUsersTextMovesNoCursor(t *testing.T) {
	text := func(users string) string {
		return rendered(t, func(w io.Writer) error { return report.Text(w, resultWith(users, 1)) })
	}
	got, tame := text(hostile), text("tame")
	if strings.ContainsAny(got, "\r\x1b") || strings.Count(got, "\n") != strings.Count(tame, "\n") {
		t.Errorf("got %q", got)
	}
}

func TestAWaiverIsPrintedOnce(t *testing.T) {
	const line = "up_to 2"
	result := resultWith("tame", 2)
	for i := range result.Findings {
		result.Findings[i].Waivers = []string{line}
	}
	for format, write := range map[string]func(io.Writer) error{
		"text":     func(w io.Writer) error { return report.Text(w, result) },
		"markdown": func(w io.Writer) error { return report.Markdown(w, result) },
		"github":   func(w io.Writer) error { return report.GitHub(w, result, somewhere) },
		"sarif":    func(w io.Writer) error { return report.SARIF(w, result, somewhere, "plan.json", "1.0.0") },
	} {
		if out := rendered(t, write); strings.Count(out, line) != 1 {
			t.Errorf("%s: %s", format, out)
		}
	}
}

func TestSARIFValidates(t *testing.T) {
	for _, result := range []gate.Result{resultWith(hostile, 2), resultWith("", 0), gate.Unreadable("No.", "Fix it.")} {
		out := rendered(t, func(w io.Writer) error { return report.SARIF(w, result, somewhere, "plan.json", "1.0.0") })
		var log sarif.Report
		if err := json.Unmarshal([]byte(out), &log); err != nil {
			t.Fatal(err)
		}
		if err := log.Validate(); err != nil || len(log.Runs[0].Results) != len(result.Findings) {
			t.Errorf("%v in %s", err, out)
		}
	}
}

func TestWhatIsHeldInAllIsForOneDate(t *testing.T) {
	for held, want := range map[float64]string{
		6: "; 6 instances held in all: 4 counted, 2 waived",
		4: "; 5 instances waived at another time",
	} {
		pool := gate.Pool{
			Changed: true, Shown: gate.Shown{Unit: "instance", After: 4, Waived: 5},
			Holders: []gate.Holder{{Address: "a.b", Amount: held - 1}, {Others: 1, Amount: 1}},
		}
		var out bytes.Buffer
		err := report.Text(&out, gate.Result{Verdict: gate.Allow, Pools: []gate.Pool{pool}})
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("got %s, %v, want %q", &out, err, want)
		}
	}
}
