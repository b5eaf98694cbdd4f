package gate

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// This file keeps what teams made with 0.1.0 working.

// formerDetails are the keys that 0.1.0 kept under a commitment's `details`. They are now the commitment's own.
var formerDetails = []string{
	"tenancy", "state", "commitment_days", "waits_for_approval", "duration_days", "latest_end",
	"ultraserver", "calendar_mode", "window_end", "attached", "content",
}

// flattenDetails turns held.details.tenancy into held.tenancy, in a module that reads the gate's model.
func flattenDetails(module *ast.Module) {
	readsTheModel := false
	ast.WalkRefs(module, func(ref ast.Ref) bool {
		readsTheModel = readsTheModel || slices.ContainsFunc(modelPackages, ref.HasPrefix)
		return false
	})
	if !readsTheModel {
		return
	}
	ast.WalkTerms(module, func(term *ast.Term) bool {
		ref, isRef := term.Value.(ast.Ref)
		if isRef && endsInFormerDetail(ref) {
			term.Value = slices.Delete(ref.Copy(), len(ref)-2, len(ref)-1)
		}
		return false
	})
}

var modelPackages = []ast.Ref{
	ast.MustParseRef("data.capacity_gate.commitments"),
	ast.MustParseRef("data.capacity_gate.holdings"),
	ast.MustParseRef("data.capacity_gate.pools"),
}

func endsInFormerDetail(ref ast.Ref) bool {
	if len(ref) < 3 || !ref[len(ref)-2].Equal(ast.StringTerm("details")) {
		return false
	}
	key, isString := ref[len(ref)-1].Value.(ast.String)
	return isString && slices.Contains(formerDetails, string(key))
}

// formerFiles are the modules that 0.1.0 exported to the top of capacity_gate. Beside their successors in its
// folders they would define every rule twice.
var formerFiles = []string{
	"baseline", "calendar", "catalog", "catalog_data", "commitments", "configuration", "doubts", "holdings", "hosts",
	"limits", "links", "loose", "needs", "plan", "pools", "queues", "rates", "records", "scope", "settings",
	"settings_check", "settings_schema", "stray_settings", "summary", "timeline", "verdict", "waiver", "words",
}

// superseded lists the paths of an earlier export that these files replace under other names, or no longer have.
func (f Files) superseded() []string {
	_, isSourceTree := f["main.rego"]
	if !isSourceTree {
		return nil
	}
	var paths []string
	for _, name := range formerFiles {
		paths = append(paths, "capacity_gate/"+name+".rego")
	}
	if _, hasInventories := f[inventoriesFile]; !hasInventories {
		paths = append(paths, inventoriesFile)
	}
	return paths
}
