package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
)

const home = "https://github.com/terraformprovidercapacity/terraform-provider-capacity"

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF writes the findings as SARIF 2.1.0.
// Code scanning refuses a result with no file, so those with no place get the first line of their plan, or of fallback.
func SARIF(w io.Writer, result gate.Result, find Locator, fallback, version string) error {
	run := sarif.NewRunWithInformationURI("capacity", home)
	run.Tool.Driver.Version = &version
	run.Invocations = append(run.Invocations, invocation(result))
	for _, plan := range result.Plans {
		run.AddArtifact(sarif.NewArtifact().WithLocation(artifactLocation(plan)).WithRoles([]string{"analysisTarget"}))
	}
	var described []string
	for _, finding := range withEachWaiverOnce(result.Findings) {
		if !slices.Contains(described, finding.Rule) {
			described = append(described, finding.Rule)
			describe(run.AddRule(finding.Rule), finding.Rule)
		}
		place := find(finding)
		if place.File == "" {
			place = locate.Place{File: cmp.Or(finding.Plan, fallback), Line: 1}
		}
		fingerprint := sha256.Sum256([]byte(finding.Rule + finding.Plan + finding.Address + finding.Pool))
		run.AddResult(sarif.NewRuleResult(finding.Rule).
			WithRuleIndex(slices.Index(described, finding.Rule)).
			WithLevel(level(finding.Severity)).
			WithMessage(sarif.NewTextMessage(sarifText.Replace(findingText(finding)))).
			AddLocation(sarifLocation(place, finding.Address)).
			WithPartialFingerprints(map[string]string{"address/v1": fmt.Sprintf("%x", fingerprint)}))
	}
	log := sarif.NewReport()
	log.AddRun(run)
	return log.PrettyWrite(w)
}

// invocation has the pools and costs as notes, since code scanning would open an alert for each result.
func invocation(result gate.Result) *sarif.Invocation {
	made := sarif.NewInvocation().WithExecutionSuccessful(result.Readable())
	for _, line := range overviewLines(result) {
		note := sarif.NewNotification().WithLevel("note").WithMessage(sarif.NewTextMessage(sarifText.Replace(line)))
		made.AddToolExecutionNotification(note)
	}
	return made
}

func artifactLocation(file string) *sarif.ArtifactLocation {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	return sarif.NewSimpleArtifactLocation(uri.String())
}

func sarifLocation(place locate.Place, address string) *sarif.Location {
	physical := sarif.NewPhysicalLocation().
		WithArtifactLocation(artifactLocation(place.File)).
		WithRegion(sarif.NewRegion().WithStartLine(place.Line))
	location := sarif.NewLocationWithPhysicalLocation(physical)
	if address != "" {
		location.AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(address).WithKind("resource"))
	}
	return location
}

func describe(descriptor *sarif.ReportingDescriptor, name string) {
	rule, err := gate.Describe(name)
	if err != nil {
		// A team's rule has no page.
		descriptor.WithDescription(name)
		return
	}
	descriptor.WithDescription(rule.Title).
		WithFullDescription(sarif.NewMultiformatMessageString().WithText(rule.Why)).
		WithHelpURI(home + "/blob/main/docs/guides/rule_" + name + ".md")
}
