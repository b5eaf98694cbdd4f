package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
)

// teamFolder is where a team's modules go among ours.
const teamFolder = "team/"

var (
	gatePackage     = ast.MustParseRef("data.capacity_gate")
	rulesPackage    = ast.MustParseRef("data.capacity_gate.rules")
	adaptersPackage = ast.MustParseRef("data.capacity_gate.adapters")
	settingsPackage = ast.MustParseRef("data.capacity")
	mainPackage     = ast.MustParseRef("data.main")
	// Rules in conftest's form move here, since an export has a main of its own.
	teamPackage = ast.MustParseRef("data.capacity_gate.team")

	conftestName = regexp.MustCompile(`^(deny|violation|warn)(_\w+)?$`)
)

func teamError(format string, args ...any) error {
	return &inputError{
		message: "The team's rules cannot be used: " + fmt.Sprintf(format, args...) + ".",
		remedy:  "Correct them. The guide to the gate says how to write one.",
	}
}

// teamModules loads a team's directories. It refuses whatever would be silently left unrun, or would change our rules.
func teamModules(dirs []string, ours moduleSet) (moduleSet, error) {
	modules := moduleSet{}
	var conftestRules []string
	for dirIndex, dir := range dirs {
		files, err := loadTeamDir(dir, ours)
		if err != nil {
			return nil, err
		}
		for fileIndex, file := range files {
			module := file.Parsed
			conftestRules = append(conftestRules, conftestRulesIn(module)...)
			moveOutOfMain(module)
			flattenDetails(module)
			modules[fmt.Sprintf("%s%d_%d_%s", teamFolder, dirIndex, fileIndex, filepath.Base(file.Name))] = module
		}
	}
	if len(conftestRules) == 0 {
		return modules, nil
	}
	teamPolicy, err := teamPolicyModule(conftestRules)
	modules[teamFolder+"team_policy.rego"] = teamPolicy
	return modules, err
}

func loadTeamDir(dir string, ours moduleSet) ([]*loader.RegoFile, error) {
	if dir == "" {
		return nil, teamError("the name of their directory is empty")
	}
	skip := func(path string, info fs.FileInfo, _ int) bool { return !info.IsDir() && !isPolicy(path) }
	loaded, err := loader.NewFileLoader().WithCapabilities(capabilities()).Filtered([]string{dir}, skip)
	if err != nil {
		return nil, teamError("%v", err)
	}
	var files []*loader.RegoFile
	for _, path := range slices.Sorted(maps.Keys(loaded.Modules)) {
		file := loaded.Modules[path]
		err := checkTeamModule(file.Parsed, ours)
		if err != nil {
			return nil, teamError("%s %v", file.Name, err)
		}
		files = append(files, file)
	}
	if !slices.ContainsFunc(files, isRun) {
		return nil, teamError("%s has no .rego file in a package capacity_gate.rules.NAME, "+
			"and no deny or warn in the package main", dir)
	}
	return files, nil
}

// isRun is false for a file of helpers.
func isRun(file *loader.RegoFile) bool {
	path := file.Parsed.Package.Path
	return path.HasPrefix(rulesPackage) || path.Equal(adaptersPackage) || len(conftestRulesIn(file.Parsed)) > 0
}

func checkTeamModule(module *ast.Module, ours moduleSet) error {
	path := module.Package.Path
	if isReserved(path, ours) {
		return fmt.Errorf("is in the gate's own %v, and only the settings can change a rule", module.Package)
	}

	// The sets that the gate reads: conftest's in main, and a rule's findings or facts.
	resultSets := conftestRulesIn(module)
	if len(resultSets) > 0 && !path.Equal(mainPackage) {
		return fmt.Errorf("has %s in %v, where it would not be run: put it in the package main",
			resultSets[0], module.Package)
	}
	if path.HasPrefix(rulesPackage) {
		results := "facts"
		if defines(module, "findings") {
			results = "findings"
		}
		isDirectlyUnderRules := len(path) == len(rulesPackage)+1
		if !isDirectlyUnderRules || !defines(module, "level") || !defines(module, results) {
			return errors.New("must be in a package capacity_gate.rules.NAME, " +
				"and define level and findings, or level and facts")
		}
		if results == "facts" && readsInput(module) {
			return errors.New("gives facts and reads input, which is a list when several plans are checked: " +
				"read data.capacity_gate.plan, or give findings")
		}
		resultSets = []string{results}
	}
	for _, rule := range module.Rules {
		isSet := rule.Head.RuleKind() == ast.MultiValue && len(rule.Head.Ref()) == 1
		if slices.Contains(resultSets, nameOf(rule)) && !isSet {
			return fmt.Errorf("line %d must have the form `%s contains RESULT if ...`", rule.Location.Row, nameOf(rule))
		}
	}
	return nil
}

func readsInput(module *ast.Module) bool {
	reads := false
	ast.WalkRefs(module, func(ref ast.Ref) bool {
		reads = reads || ref.HasPrefix(ast.InputRootRef)
		return reads
	})
	return reads
}

// isReserved covers the settings and all of our packages, but for the one that adapters share.
func isReserved(path ast.Ref, ours moduleSet) bool {
	if path.Equal(adaptersPackage) {
		return false
	}
	for _, own := range ours {
		if own.Package.Path.Equal(path) {
			return true
		}
	}
	return path.HasPrefix(settingsPackage)
}

func nameOf(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

func defines(module *ast.Module, name string) bool {
	return slices.ContainsFunc(module.Rules, func(rule *ast.Rule) bool { return rule.Head.Ref().String() == name })
}

func conftestRulesIn(module *ast.Module) []string {
	var names []string
	for _, rule := range module.Rules {
		if conftestName.MatchString(nameOf(rule)) {
			names = append(names, nameOf(rule))
		}
	}
	return names
}

func moveOutOfMain(module *ast.Module) {
	if module.Package.Path.Equal(mainPackage) {
		module.Package.Path = teamPackage.Copy()
	}
	moveRefs(module, mainPackage, teamPackage)
}

// teamPolicyModule makes the rule team_policy of a team's rules in conftest's form.
func teamPolicyModule(names []string) (*ast.Module, error) {
	module, err := parseEmbedded("team_policy.rego")
	if err != nil {
		return nil, err
	}
	level := module.Rules[0]
	models := map[string]*ast.Rule{"deny": module.Rules[1], "warn": module.Rules[2]}
	module.Rules, module.Comments = []*ast.Rule{level}, nil

	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		severity := Deny
		if strings.HasPrefix(name, Warn) {
			severity = Warn
		}
		rule := models[severity].Copy()
		moveRefs(rule, teamPackage.Append(ast.StringTerm(severity)), teamPackage.Append(ast.StringTerm(name)))
		module.Rules = append(module.Rules, rule)
	}
	return module, nil
}

// checkTeamReferences refuses a reference to a part of the gate that does not exist.
// Rego takes one for undefined, so the rule would pass every plan.
func checkTeamReferences(compiler *ast.Compiler) error {
	for _, path := range slices.Sorted(maps.Keys(compiler.Modules)) {
		if !strings.HasPrefix(path, teamFolder) {
			continue
		}
		module := compiler.Modules[path]
		var missing ast.Ref
		for _, rule := range module.Rules {
			ast.WalkRefs(rule, func(ref ast.Ref) bool {
				isOurs := ref.HasPrefix(gatePackage) && !ref.HasPrefix(teamPackage)
				if isOurs && len(compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})) == 0 {
					missing = ref.ConstantPrefix()
				}
				return false
			})
		}
		if missing != nil {
			return teamError("%s refers to %v, which the gate does not have", module.Package.Location.File, missing)
		}
	}
	return nil
}
