package gate

import (
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/policies"
)

const rulesFolder = "capacity_gate/rules/"

// moduleSet holds parsed Rego files by path.
type moduleSet = map[string]*ast.Module

// Sources returns the policies by path, without their tests.
func Sources() (map[string]string, error) {
	sources := map[string]string{}
	err := fs.WalkDir(policies.Files, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isPolicy(path) {
			return err
		}
		source, err := policies.Files.ReadFile(path)
		sources[path] = string(source)
		return err
	})
	return sources, err
}

func isPolicy(path string) bool {
	return strings.HasSuffix(path, ".rego") && !strings.HasSuffix(path, "_test.rego")
}

func parse(path, source string) (*ast.Module, error) {
	return ast.ParseModuleWithOpts(path, source, ast.ParserOptions{Capabilities: capabilities()})
}

// ownModules parses our policies. The entry point for conftest is left out.
func ownModules() (moduleSet, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	delete(sources, "main.rego")
	paths := slices.Collect(maps.Keys(sources))
	parsed := make([]*ast.Module, len(paths))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		parsing.Go(func() (err error) {
			parsed[i], err = parse(path, sources[path])
			return err
		})
	}
	err = parsing.Wait()
	if err != nil {
		return nil, err
	}
	modules := moduleSet{}
	for i, path := range paths {
		modules[path] = parsed[i]
	}
	return modules, nil
}

// allModules parses our policies and a team's.
func allModules(teamDirs []string) (moduleSet, error) {
	modules, err := ownModules()
	if err != nil {
		return nil, err
	}
	team, err := teamModules(teamDirs, modules)
	if err != nil {
		return nil, err
	}
	maps.Copy(modules, team)
	return modules, nil
}

// Without these, a verdict depends on the plan and the settings alone, and the plan goes nowhere.
var forbiddenBuiltins = []string{"http.send", "net.lookup_ip_addr", "opa.runtime"}

var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins = slices.DeleteFunc(slices.Clone(allowed.Builtins), func(builtin *ast.Builtin) bool {
		return slices.Contains(forbiddenBuiltins, builtin.Name)
	})
	allowed.AllowNet = []string{}
	return allowed
})

func compile(teamDirs []string) (*ast.Compiler, error) {
	if len(teamDirs) == 0 {
		return compileOwn()
	}
	modules, err := allModules(teamDirs)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, teamError("%v", compiler.Errors)
	}
	return compiler, checkTeamReferences(compiler)
}

// These stages only look for mistakes, and are much of the time that a small plan takes. The tests run them on our
// own policies, so they are needed again only beside a team's.
var checkingStages = []ast.StageID{
	ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs,
	ast.StageCheckVoidCalls, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins,
	ast.StageBuildRequiredCapabilities, ast.StageSetGraph, ast.StageCheckSafetyRuleHeads,
	ast.StageCheckUnusedImports, ast.StageCheckKeywordOverrides, ast.StageCheckDuplicateImports,
}

// These are for parts of Rego that our policies do not use: print, template strings and rego.metadata.
var idleStages = []ast.StageID{
	ast.StageRewritePrintCalls, ast.StageRewriteTemplateStrings,
	ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls,
}

var compileOwn = sync.OnceValues(func() (*ast.Compiler, error) {
	modules, err := ownModules()
	if err != nil {
		return nil, err
	}
	skipped := slices.Concat(checkingStages, idleStages)
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSkipStages(skipped...)
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
})

// moveRefs points each reference that starts with from at to instead.
// ast.TransformRefs would miss those in a `some`.
func moveRefs[Node *ast.Module | *ast.Rule](node Node, from, to ast.Ref) {
	ast.WalkTerms(node, func(term *ast.Term) bool {
		ref, isRef := term.Value.(ast.Ref)
		if isRef && ref.HasPrefix(from) {
			term.Value = to.Concat(ref[len(from):])
		}
		return false
	})
}
