package gate

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
)

var (
	rulesPackage    = ast.MustParseRef("data.capacity_gate.rules")
	adaptersPackage = ast.MustParseRef("data.capacity_gate.adapters")
	settingsPackage = ast.MustParseRef("data.capacity")
	mainPackage     = ast.MustParseRef("data.main")
	// Rules in conftest's form move here, since an export has a main of its own.
	teamPackage = ast.MustParseRef("data.capacity_gate.team")

	conftestRule = regexp.MustCompile(`^(deny|violation|warn)(_\w+)?$`)
)

func teamError(format string, args ...any) error {
	return &inputError{"The team's rules cannot be used: " + fmt.Sprintf(format, args...) + ".", "Correct them. The guide to the gate says how to write one."}
}

// addTeamRules refuses whatever would be silently left unrun, or would change one of our rules.
func addTeamRules(all map[string]*ast.Module, dirs []string) error {
	ours := slices.Collect(maps.Values(all))
	bridge := ""
	for i, dir := range dirs {
		if dir == "" {
			return teamError("the name of their directory is empty")
		}
		loaded, err := loader.NewFileLoader().WithCapabilities(capabilities()).Filtered([]string{dir}, func(path string, info fs.FileInfo, _ int) bool {
			return !info.IsDir() && !isPolicy(path)
		})
		if err != nil {
			return teamError("%v", err)
		}
		runs := false
		for n, path := range slices.Sorted(maps.Keys(loaded.Modules)) {
			module := loaded.Modules[path].Parsed
			entries, err := admit(module, ours)
			if err != nil {
				return teamError("%s %v", loaded.Modules[path].Name, err)
			}
			bridge += entries
			runs = runs || entries != "" || module.Package.Path.HasPrefix(rulesPackage) || module.Package.Path.Equal(adaptersPackage)
			all[fmt.Sprintf("team/%d_%d_%s", i, n, filepath.Base(path))] = module
		}
		if !runs {
			return teamError("%s has no .rego file in a package capacity_gate.rules.NAME, and no deny or warn in the package main", dir)
		}
	}
	if bridge != "" {
		all["team/team_policy.rego"] = ast.MustParseModule("package capacity_gate.rules.team_policy\nlevel := \"deny\"\n" + bridge)
	}
	return nil
}

// admit checks a team's module, and returns the Rego that makes findings of its rules in conftest's form.
func admit(module *ast.Module, ours []*ast.Module) (bridge string, err error) {
	path := module.Package.Path
	isOurs := slices.ContainsFunc(ours, func(own *ast.Module) bool { return own.Package.Path.Equal(path) })
	isRule := path.HasPrefix(rulesPackage)
	if isOurs && !path.Equal(adaptersPackage) || path.HasPrefix(settingsPackage) {
		return "", fmt.Errorf("is in the gate's own %v, and only the settings can change a rule", module.Package)
	}
	defines := func(name string) bool {
		return slices.ContainsFunc(module.Rules, func(rule *ast.Rule) bool { return rule.Head.Ref().String() == name })
	}
	if isRule && (len(path) != len(rulesPackage)+1 || !defines("level") || !defines("findings")) {
		return "", fmt.Errorf("must be in a package capacity_gate.rules.NAME, and define level and findings")
	}
	for _, rule := range module.Rules {
		name := rule.Head.Ref()[0].String()
		entry := conftestRule.FindStringSubmatch(name)
		switch {
		case (entry != nil && path.Equal(mainPackage) || isRule && name == "findings") && (rule.Head.RuleKind() != ast.MultiValue || len(rule.Head.Ref()) > 1):
			return "", fmt.Errorf("line %d must have the form `%s contains RESULT if ...`", rule.Location.Row, name)
		case entry == nil:
		case !path.Equal(mainPackage):
			return "", fmt.Errorf("has %s in %v, where it would not be run: put it in the package main", name, module.Package)
		case entry[1] == "warn":
			bridge += fmt.Sprintf("findings contains data.capacity_gate.loose.advisory(found) if some found in %v.%s\n", teamPackage, name)
		default:
			bridge += fmt.Sprintf("findings contains found if some found in %v.%s\n", teamPackage, name)
		}
	}
	if path.Equal(mainPackage) {
		module.Package.Path = teamPackage.Copy()
	}
	moveRefs(module, mainPackage, teamPackage)
	return bridge, nil
}

// moveRefs points each reference that starts with from at to instead. ast.TransformRefs would miss those in a `some`.
func moveRefs(module *ast.Module, from, to ast.Ref) {
	ast.WalkTerms(module, func(term *ast.Term) bool {
		if ref, isRef := term.Value.(ast.Ref); isRef && ref.HasPrefix(from) {
			term.Value = to.Concat(ref[len(from):])
		}
		return false
	})
}
