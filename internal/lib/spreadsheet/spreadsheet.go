// Package spreadsheet writes cells of a CSV in which users' text stays text.
package spreadsheet

import (
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// A spreadsheet that is set to split at semicolons starts a cell after one, and after a line feed too.
var formulaStart = regexp.MustCompile(`(^|[;\n])([\pZ"]*[=+\-@＝＋－＠])`)

// Text puts an apostrophe before what a spreadsheet would run as a formula.
// Of the control characters, it keeps only line feeds.
func Text(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = words.OneLine(line)
	}
	return formulaStart.ReplaceAllString(strings.Join(lines, "\n"), "$1'$2")
}
