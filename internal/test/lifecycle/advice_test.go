package lifecycle_test

import (
	"regexp"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// remedy is something that a message says, and what a user then does. It does nothing if it does not fit.
type remedy struct {
	name string
	says *regexp.Regexp
	do   func(w *world, message driver.Diagnostic) string
}

var advice = []remedy{
	{"try again", regexp.MustCompile(`(?i)(apply|plan) again`), func(w *world, _ driver.Diagnostic) string {
		w.pause()
		return "try again"
	}},
}
