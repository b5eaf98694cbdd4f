// Package policies embeds the gate's rules, which are in Rego only.
package policies

import "embed"

// Files holds the Rego source, tests included.
//
//go:embed *.rego capacity_gate
var Files embed.FS
