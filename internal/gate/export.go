package gate

import (
	"bytes"
	"context"
	"embed"
	"maps"
	"path"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"
	"github.com/open-policy-agent/opa/v1/format"
)

// embedded holds the Rego that is no part of the source tree: team_policy.rego, and a folder for each host that takes
// one file. A folder has entry.rego, which defines what the host queries, and any files that go beside the policy.
//
//go:embed rego
var embedded embed.FS

const entryFile = "entry.rego"

// Hosts lists what Export can write for.
var Hosts = []string{"conftest", "atlantis", "hcp", "spacelift", "scalr", "env0", "opa"}

// Export returns the rules in a host's form. Any settings are merged and built in, and so are any inventories, since
// most hosts take no data file.
func Export(
	ctx context.Context, host string, settingsFiles []Input, teamDirs []string, inventories ...Input,
) (Files, error) {
	settings, err := usableSettings(ctx, settingsFiles, teamDirs)
	if err != nil {
		return nil, err
	}
	modules, err := allModules(teamDirs)
	if err != nil {
		return nil, err
	}
	if settings != nil {
		modules["settings.rego"], err = dataModule("settings.rego", settingsPackage, settings)
		if err != nil {
			return nil, err
		}
	}
	if len(inventories) > 0 {
		modules[inventoriesFile], err = inventoriesModule(ctx, inventories)
		if err != nil {
			return nil, err
		}
	}
	switch host {
	case "conftest", "atlantis":
		return sourceTree(modules)
	case "opa":
		return opaBundle(modules)
	default:
		return oneFile(modules, host)
	}
}

// usableSettings tries the settings and the team's rules on an empty plan. It returns nil for no settings.
func usableSettings(ctx context.Context, files []Input, teamDirs []string) (*ast.Term, error) {
	compiler, err := compile(teamDirs)
	if err != nil {
		return nil, err
	}
	settings, err := loadSettings(ctx, compiler, Request{Settings: files})
	if err != nil {
		return nil, err
	}
	return settings.values, checkSettings(ctx, evaluator{compiler: compiler, settings: settings})
}

func parseEmbedded(name string) (*ast.Module, error) {
	source, err := embedded.ReadFile(path.Join("rego", name))
	if err != nil {
		return nil, err
	}
	return parse(name, string(source))
}

// dataModule gives a map as a package, with a rule for each key.
func dataModule(name string, home ast.Ref, values *ast.Term) (*ast.Module, error) {
	module := &ast.Module{Package: &ast.Package{Path: home.Copy()}}
	module.SetRegoVersionSpan(ast.RegoVersionSpanOf(ast.RegoV1))
	given := asMap(values)
	for _, key := range given.Keys() {
		head := ast.RefHead(ast.Ref{ast.VarTerm(textOf(key))}, given.Get(key))
		head.Assign = true
		always := ast.NewBody(ast.NewExpr(ast.BooleanTerm(true)))
		module.Rules = append(module.Rules, &ast.Rule{Head: head, Body: always, Module: module})
	}
	// Parsing it again gives it the locations that the compiler and the formatter go by.
	return parse(name, module.String())
}

// sourceTree gives our policies as they are written, and the team's and the settings formatted.
func sourceTree(modules moduleSet) (Files, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	tree := Files{}
	for name, source := range sources {
		tree[name] = []byte(source)
	}
	for name, module := range modules {
		if _, isOurs := sources[name]; isOurs {
			continue
		}
		tree[name], err = format.Ast(module)
		if err != nil {
			return nil, err
		}
	}
	return tree, nil
}

func opaBundle(modules moduleSet) (Files, error) {
	tree, err := sourceTree(modules)
	if err != nil {
		return nil, err
	}
	contents := bundle.Bundle{Data: map[string]any{}, Manifest: bundle.Manifest{RegoVersion: new(1)}}
	var roots []string
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		module, err := parse(name, string(tree[name]))
		if err != nil {
			return nil, err
		}
		file := bundle.ModuleFile{URL: name, Path: name, Raw: tree[name], Parsed: module}
		contents.Modules = append(contents.Modules, file)
		roots = append(roots, rootOf(module))
	}
	// With its roots named, the settings can come from another bundle.
	slices.Sort(roots)
	contents.Manifest.Roots = new(slices.Compact(roots))

	var archive bytes.Buffer
	err = bundle.NewWriter(&archive).Write(contents)
	return Files{"bundle.tar.gz": archive.Bytes()}, err
}

// rootOf is the first name of a module's package.
func rootOf(module *ast.Module) string { return string(module.Package.Path[1].Value.(ast.String)) }

func oneFile(modules moduleSet, host string) (Files, error) {
	entry, err := parseEmbedded(path.Join(host, entryFile))
	if err != nil {
		return nil, err
	}
	policy, err := flatten(modules, entry)
	if err != nil {
		return nil, err
	}
	files := Files{"capacity.rego": policy}

	folder := path.Join("rego", host)
	beside, err := embedded.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range beside {
		if file.Name() == entryFile {
			continue
		}
		files[file.Name()], err = embedded.ReadFile(path.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
