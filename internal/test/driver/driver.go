// Package driver is a small Terraform core. It reads HCL and drives the provider through the plugin protocol, in
// process, with the calls that Terraform makes and the consistency rules that Terraform enforces.
//
// It knows provider, resource, moved, import and removed blocks. It has no modules, variables, count or for_each.
// The function later(value) stands for anything that is not known until apply.
package driver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ErrKilled, as the cause of a context's cancellation, makes an apply lose whatever the calls under way return.
// Any other cause is an interrupt: those calls are saved, and no more begin.
var ErrKilled = errors.New("killed")

// Terraform is one working directory.
type Terraform struct {
	// NewServer starts a provider process. Each walk starts its own for each provider block.
	NewServer func() tfprotov6.ProviderServer
	Schemas   *Schemas
	State     State
	// Parallelism is how many resources are worked on at once. The default is 1.
	Parallelism int
	// Order, if set, picks among the resources that are ready. With a parallelism of 1 a seed then fixes the walk.
	Order *rand.Rand
	// Applied, if set, is called after each create, update or delete, even one that failed or was killed.
	Applied func(change *Change, operation Action)
}

// Diagnostic is an error or a warning.
type Diagnostic struct {
	Address         string
	Summary, Detail string
	// Argument is the top-level argument that it points at, if any.
	Argument string
	Error    bool
	// Inconsistent marks what Terraform reports as a bug in the provider.
	Inconsistent bool
}

func (d Diagnostic) String() string {
	severity := "Warning"
	if d.Error {
		severity = "Error"
	}
	return fmt.Sprintf("%s: %s: %s: %s", severity, d.Address, d.Summary, d.Detail)
}

// Diagnostics is all that a command printed.
type Diagnostics []Diagnostic

// Failed reports whether there is an error.
func (d Diagnostics) Failed() bool {
	return slices.ContainsFunc(d, func(each Diagnostic) bool { return each.Error })
}

// Errors leaves out the warnings.
func (d Diagnostics) Errors() Diagnostics {
	return slices.DeleteFunc(slices.Clone(d), func(each Diagnostic) bool { return !each.Error })
}

func failure(summary string, err error) Diagnostics {
	return Diagnostics{{Summary: summary, Detail: err.Error(), Error: true}}
}

func inconsistent(summary string, breaches []string) Diagnostics {
	var all Diagnostics
	for _, breach := range breaches {
		all = append(all, Diagnostic{Summary: summary, Detail: breach, Error: true, Inconsistent: true})
	}
	return all
}
