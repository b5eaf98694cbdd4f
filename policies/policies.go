// Package policies embeds the gate's rules, which are in Rego only.
package policies

import "embed"

// Files holds the Rego source, with its tests and each rule's page.
//
//go:embed *.rego capacity_gate
var Files embed.FS
