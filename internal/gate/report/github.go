package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Locator finds where a finding's address is written.
type Locator func(gate.Finding) locate.Place

var (
	// The runner also takes ##[ anywhere in a line for a command.
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A", "##[", "## [")
	logText         = strings.NewReplacer("##[", "## [")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C", "##[", "## [")
)

// GitHub writes the findings as workflow commands, which GitHub shows as annotations, and the rest for the log.
func GitHub(w io.Writer, result gate.Result, find Locator) error {
	var out strings.Builder
	for _, finding := range withEachWaiverOnce(result.Findings) {
		properties := "title=" + commandProperty.Replace(words.OneLine("capacity "+finding.Rule))
		place := find(finding)
		if place.File != "" {
			file := commandProperty.Replace(words.OneLine(filepath.ToSlash(place.File)))
			properties = fmt.Sprintf("file=%s,line=%d,%s", file, place.Line, properties)
		}
		message := commandData.Replace(findingText(finding))
		fmt.Fprintf(&out, "::%s %s::%s\n", level(finding.Severity), properties, message)
	}
	for _, line := range overviewLines(result) {
		fmt.Fprintln(&out, logText.Replace(line))
	}
	fmt.Fprintln(&out, verdictLine(result))
	_, err := io.WriteString(w, out.String())
	return err
}

// level is a severity as GitHub and SARIF name it.
func level(severity string) string {
	if severity == gate.Warn {
		return "warning"
	}
	return "error"
}

func findingText(finding gate.Finding) string {
	lines := findingLines(finding)
	for i := range lines {
		lines[i] = words.OneLine(lines[i])
	}
	return strings.Join(lines, "\n")
}
