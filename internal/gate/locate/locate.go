// Package locate finds the file and line of an address, which a plan's JSON does not give.
package locate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Place is a line of a file. The zero value is nowhere.
type Place struct {
	File string
	Line int
}

// Finder reads each directory once.
type Finder struct {
	// ConfigDir, unless it is empty, is where to look in place of each plan's own directory.
	ConfigDir string
	// Settings are the paths of the settings files.
	Settings []string
	// SeveralPlans says to take ConfigDir for a tree of roots, even if it is a root itself.
	SeveralPlans bool

	modules map[string]map[string]*hcl.Block
}

// Find returns the block of an address in the plan at a path, or the line of an address in the settings.
func (f *Finder) Find(plan, address string) Place {
	file, within, isSetting := f.settingsFile(address)
	if isSetting {
		return settingIn(file, within)
	}
	steps, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return Place{}
	}
	root := f.rootOf(plan)
	return cmp.Or(f.block(root, steps), terragruntUnit(root))
}

// rootOf is the directory of a plan's root module.
func (f *Finder) rootOf(plan string) string {
	if f.ConfigDir == "" {
		return filepath.Dir(plan)
	}
	// A tree of roots may have one at its top too, but a plan on its own is of the root that was named.
	if !f.SeveralPlans && len(f.blocks(f.ConfigDir)) > 0 {
		return f.ConfigDir
	}
	planDir := filepath.Dir(plan)
	withoutExtensions, _, _ := strings.Cut(filepath.Base(plan), ".")
	return cmp.Or(f.rootLike(planDir), f.rootLike(filepath.Join(planDir, withoutExtensions)), f.ConfigDir)
}

// rootLike finds a root under ConfigDir by the end of a path, or gives "".
// For out/prod/gpu it is the first there is of DIR/out/prod/gpu, DIR/prod/gpu and DIR/gpu.
func (f *Finder) rootLike(path string) string {
	folders := strings.Split(filepath.ToSlash(path), "/")
	for i := range folders {
		dir := filepath.Join(f.ConfigDir, filepath.Join(folders[i:]...))
		if f.isRoot(dir) {
			return dir
		}
	}
	return ""
}

func (f *Finder) isRoot(dir string) bool {
	return len(f.blocks(dir)) > 0 || terragruntUnit(dir) != Place{}
}

// terragruntUnit is the file that sets a unit's inputs. The unit's module is usually elsewhere.
func terragruntUnit(dir string) Place {
	path := filepath.Join(dir, "terragrunt.hcl")
	_, err := os.Stat(path)
	if err != nil {
		return Place{}
	}
	return Place{File: path, Line: 1}
}

// block returns the nearest module call for an address that is removed, or in a module from elsewhere.
func (f *Finder) block(root string, steps hcl.Traversal) Place {
	names := []string{steps.RootName()}
	for _, step := range steps {
		if attribute, named := step.(hcl.TraverseAttr); named {
			names = append(names, attribute.Name)
		}
	}
	var nearest Place
	dir := root
	for ; len(names) > 2 && names[0] == "module"; names = names[2:] {
		call := f.blocks(dir)["module."+names[1]]
		if call == nil {
			return nearest
		}
		nearest = placeOf(call)
		source := localSource(call)
		if source == "" {
			return nearest
		}
		dir = filepath.Join(dir, source)
	}
	block := f.blocks(dir)[strings.Join(names, ".")]
	if block != nil {
		return placeOf(block)
	}
	return nearest
}

func placeOf(block *hcl.Block) Place {
	return Place{File: block.DefRange.Filename, Line: block.DefRange.Start.Line}
}

// localSource is a module call's directory. It is empty for a module from elsewhere.
func localSource(call *hcl.Block) string {
	content, _, _ := call.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "source"}}})
	attribute := content.Attributes["source"]
	if attribute == nil {
		return ""
	}
	value, _ := attribute.Expr.Value(nil)
	isLiteral := value.Type() == cty.String && value.IsKnown() && !value.IsNull()
	if !isLiteral || !strings.HasPrefix(value.AsString(), ".") {
		return ""
	}
	return value.AsString()
}

var blockKinds = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
}}

// blocks returns a module's blocks by address. A file that cannot be parsed only leaves findings without a line.
func (f *Finder) blocks(dir string) map[string]*hcl.Block {
	if found, read := f.modules[dir]; read {
		return found
	}
	found := map[string]*hcl.Block{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		extension := filepath.Ext(name)
		isConfiguration := extension == ".tf" || extension == ".tofu"
		isOverride := name == "override"+extension || strings.HasSuffix(name, "_override"+extension)
		if !isConfiguration || isOverride {
			continue
		}
		parser := hclparse.NewParser()
		parse := parser.ParseHCLFile
		if isJSON {
			parse = parser.ParseJSONFile
		}
		file, _ := parse(filepath.Join(dir, entry.Name()))
		if file != nil {
			collect(file.Body, found)
		}
	}
	if f.modules == nil {
		f.modules = map[string]map[string]*hcl.Block{}
	}
	f.modules[dir] = found
	return found
}

func collect(body hcl.Body, into map[string]*hcl.Block) {
	content, _, _ := body.PartialContent(blockKinds)
	for _, block := range content.Blocks {
		if block.Type == "check" {
			collect(block.Body, into)
		}
		into[strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")] = block
	}
}
