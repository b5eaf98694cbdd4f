package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// settingsFile splits an address in the settings, which starts with its file's path where there are several.
func (f *Finder) settingsFile(address string) (file, within string, isSetting bool) {
	for _, file := range f.Settings {
		if address == file {
			return file, "", true
		}
		within, isInFile := strings.CutPrefix(address, filepath.ToSlash(file)+":")
		if isInFile {
			return file, within, true
		}
	}
	if len(f.Settings) > 0 && strings.HasPrefix(address, "capacity.") {
		return f.Settings[0], address, true
	}
	return "", "", false
}

// settingIn gives the first line for an address that is the whole file, or that cannot be found.
func settingIn(file, address string) Place {
	steps, problems := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	text, _ := os.ReadFile(file)
	var document yaml.Node
	err := yaml.Unmarshal(text, &document)
	if problems.HasErrors() || err != nil || len(document.Content) == 0 {
		return Place{File: file, Line: 1}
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
	return Place{File: file, Line: node.Line}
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
