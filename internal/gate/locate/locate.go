// Package locate finds the file and line of an address, which a plan's JSON does not give.
package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// Place is a line of a file. The zero value is nowhere.
type Place struct {
	File string
	Line int
}

// Finder reads each directory once.
type Finder struct {
	// Root is the root module's directory, and Settings the settings file, if there is one.
	Root, Settings string

	modules map[string]map[string]*hcl.Block
}

// Find returns an address's block.
// For one that is removed, or in a module from elsewhere, it returns the nearest module call.
func (f *Finder) Find(address string) Place {
	steps, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if problems.HasErrors() {
		return Place{}
	}
	if steps.RootName() == "capacity" {
		return f.setting(steps)
	}
	names := []string{steps.RootName()}
	for _, step := range steps {
		if attribute, named := step.(hcl.TraverseAttr); named {
			names = append(names, attribute.Name)
		}
	}
	var nearest Place
	dir := f.Root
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

func (f *Finder) setting(steps hcl.Traversal) Place {
	text, _ := os.ReadFile(f.Settings)
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return Place{}
	}
	node := valueOf(document.Content[0], steps.RootName())
	for _, step := range steps[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			node = valueOf(node, step.Name)
		case hcl.TraverseIndex:
			for i, item := range node.Content {
				if step.Key.RawEquals(cty.NumberIntVal(int64(i))) {
					node = item
				}
			}
		}
	}
	return Place{File: f.Settings, Line: node.Line}
}

// valueOf returns the map itself if it lacks the key.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[len(pair)-1]
		}
	}
	return mapping
}
