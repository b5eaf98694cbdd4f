package report

import (
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

var outageRemedy = fmt.Sprintf("If an outage set the floor and not a lack of demand, have the reviewers add this to "+
	"their settings, with the cause in place of %q. Then ask again with --settings and that file.",
	measure.ReasonPlaceholder)

// writeWarnings sets the warnings apart from the decision that follows them.
func writeWarnings(out *strings.Builder, warnings []string) {
	for _, warning := range warnings {
		writeHanging(out, "Warning: ", warning)
	}
	if len(warnings) > 0 {
		out.WriteString("\n")
	}
}

// writeOutageRemedy starts what is to be pasted at the margin, so that it can be copied as it is.
func writeOutageRemedy(out *strings.Builder, suggestion measure.Suggestion) {
	writeHanging(out, "", outageRemedy)
	out.WriteString(suggestion.Settings + "\n\n")
	writeHanging(out, "", "To see the floor without those hours first, give this to capacity floor. "+
		"Advice needs the approval too, as the gate does.")
	out.WriteString(suggestion.Flags + "\n")
}
