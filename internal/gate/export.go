package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"
	"github.com/open-policy-agent/opa/v1/format"
)

// host is a policy host that takes one file.
type host struct {
	pkg string
	// entry defines what the host queries. GATE is where the gate's packages are.
	entry string
	extra Files
}

// A host that leaves the plan out must be denied, so object.get gives the rules something to refuse.
const linesAt = "_lines := lines if {\n\tplan := object.get(input, %q, {})\n\tlines := GATE.hosts.lines with input as plan\n}\n\n"

const (
	denyLines = "deny contains line if some line in _lines.deny\n\n"
	warnLines = "warn contains line if some line in _lines.warn\n\n"
)

var oneFileHosts = map[string]host{
	"hcp": {pkg: "capacity_policy", entry: fmt.Sprintf(linesAt, "plan") + denyLines + warnLines, extra: Files{"policies.hcl": []byte(`policy "capacity" {
  query             = "data.capacity_policy.deny"
  enforcement_level = "mandatory"
}

policy "capacity-warnings" {
  query             = "data.capacity_policy.warn"
  enforcement_level = "advisory"
}
`)}},
	"scalr": {pkg: "terraform", entry: fmt.Sprintf(linesAt, "tfplan") + denyLines, extra: Files{"scalr-policy.hcl": []byte(`version = "v1"

policy "capacity" {
  enabled           = true
  enforcement_level = "hard-mandatory"
}
`)}},
	"env0": {pkg: "env0", entry: fmt.Sprintf(linesAt, "plan") + denyLines + `pending contains line if some line in _lines.warn

allow contains "The capacity gate has no findings." if count(_lines) == 0
`},
	"spacelift": {pkg: "spacelift", entry: `_lines := lines if {
	plan := GATE.hosts.spacelift_plan(input)
	lines := GATE.hosts.lines with input as plan
}

deny contains line if some line in GATE.hosts.spacelift_denials(input, object.get(_lines, "deny", set()))

` + warnLines},
}

// Hosts lists what Export can write for.
var Hosts = []string{"conftest", "atlantis", "hcp", "spacelift", "scalr", "env0", "opa"}

const emptyPlan = `{"format_version": "1.2", "timestamp": "2026-01-01T00:00:00Z", "resource_changes": []}`

// Export returns the rules in a host's form. Settings may be nil, and are otherwise built in, since most hosts take no data file.
func Export(ctx context.Context, hostName string, settings []byte, teamDirs []string) (Files, error) {
	request := Request{Plan: strings.NewReader(emptyPlan), Policies: teamDirs}
	if settings != nil {
		request.Settings = bytes.NewReader(settings)
	}
	if result := Check(ctx, request); !result.Judged() {
		return nil, errors.New(result.Findings[0].Message + " " + result.Findings[0].Remedy)
	}
	parsed, err := modules(teamDirs)
	if err == nil && settings != nil {
		parsed["settings.rego"], err = settingsModule(settings)
	}
	if err != nil {
		return nil, err
	}
	if h, oneFile := oneFileHosts[hostName]; oneFile {
		flat, err := flatten(parsed, h)
		files := Files{"capacity.rego": flat}
		maps.Copy(files, h.extra)
		return files, err
	}
	tree, err := sourceTree(parsed)
	if err != nil || hostName != "opa" {
		return tree, err
	}
	return bundled(tree)
}

func settingsModule(settings []byte) (*ast.Module, error) {
	data, err := readSettings(bytes.NewReader(settings))
	if err != nil {
		return nil, err
	}
	source := "package capacity\n"
	given, _ := data["capacity"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value, err := ast.InterfaceToValue(given[key])
		if err != nil {
			return nil, err
		}
		source += fmt.Sprintf("\n%s := %v\n", key, value)
	}
	return ast.ParseModule("settings.rego", source)
}

func sourceTree(parsed map[string]*ast.Module) (Files, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	tree := Files{}
	for path, module := range parsed {
		if tree[path], err = format.Ast(module); err != nil {
			return nil, err
		}
	}
	for path, source := range sources {
		tree[path] = []byte(source)
	}
	return tree, nil
}

func bundled(tree Files) (Files, error) {
	b := bundle.Bundle{Data: map[string]any{}, Manifest: bundle.Manifest{RegoVersion: new(1)}}
	roots := []string{}
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		module, err := ast.ParseModule(path, string(tree[path]))
		if err != nil {
			return nil, err
		}
		b.Modules = append(b.Modules, bundle.ModuleFile{URL: path, Path: path, Raw: tree[path], Parsed: module})
		roots = append(roots, string(module.Package.Path[1].Value.(ast.String)))
	}
	// With its roots named, the settings can come from another bundle.
	b.Manifest.Roots = new(slices.Compact(slices.Sorted(slices.Values(roots))))
	var archive bytes.Buffer
	err := bundle.NewWriter(&archive).Write(b)
	return Files{"bundle.tar.gz": archive.Bytes()}, err
}
