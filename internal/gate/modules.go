package gate

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/policies"
)

const rulesFolder = "capacity_gate/rules/"

// Sources returns the rules by path, without their tests.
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

// modules parses our rules and a team's. The entry point for conftest is left out.
func modules(teamDirs []string) (map[string]*ast.Module, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	delete(sources, "main.rego")
	parsed := map[string]*ast.Module{}
	options := ast.ParserOptions{Capabilities: capabilities()}
	for path, source := range sources {
		if parsed[path], err = ast.ParseModuleWithOpts(path, source, options); err != nil {
			return nil, err
		}
	}
	return parsed, addTeamRules(parsed, teamDirs)
}

// Without these, a verdict depends on the plan and the settings alone, and the plan goes nowhere.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins = slices.DeleteFunc(slices.Clone(allowed.Builtins), func(b *ast.Builtin) bool {
		return slices.Contains([]string{"http.send", "net.lookup_ip_addr", "opa.runtime"}, b.Name)
	})
	allowed.AllowNet = []string{}
	return allowed
})

func compile(teamDirs []string) (*ast.Compiler, error) {
	if len(teamDirs) == 0 {
		return ownRules()
	}
	return compileWith(teamDirs)
}

var ownRules = sync.OnceValues(func() (*ast.Compiler, error) { return compileWith(nil) })

func compileWith(teamDirs []string) (*ast.Compiler, error) {
	parsed, err := modules(teamDirs)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	if compiler.Compile(parsed); compiler.Failed() {
		return nil, teamError("%v", compiler.Errors)
	}
	return compiler, nil
}
