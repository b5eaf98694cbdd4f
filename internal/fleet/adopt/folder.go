package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
)

// Folder is an existing root module, as far as new blocks could collide with it.
type Folder struct {
	labels map[labelled]bool
	// names are those of its purchases, where they are literals.
	names map[string]bool
	// claims come from its import blocks and its local state.
	claims Claims
	// declared has the address of each block, and stored of each resource in its local state.
	declared map[string]bool
	stored   []string

	hasRequirements, requiresCapacity bool
	// hasProvider is set by this provider's block with no alias.
	hasProvider bool
}

var folderSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "import"},
	{Type: "moved"},
	{Type: "removed"},
}}

// ReadFolder reads the configuration in a folder, and its local state if it has one.
func ReadFolder(path string) (*Folder, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	folder := &Folder{
		labels: map[labelled]bool{}, names: map[string]bool{}, claims: Claims{}, declared: map[string]bool{},
	}
	err = folder.readLocalState(filepath.Join(path, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !isConfiguration(entry) {
			continue
		}
		err = folder.readFile(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
	}
	return folder, nil
}

func isConfiguration(entry fs.DirEntry) bool {
	extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
	// Terraform passes over hidden files, such as an editor's.
	passedOver := entry.IsDir() || strings.HasPrefix(entry.Name(), ".")
	return (extension == ".tf" || extension == ".tofu") && !passedOver
}

func (f *Folder) readLocalState(path string) error {
	content, err := os.ReadFile(path)
	// Moving a state to a backend leaves an empty file.
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return nil
	}
	if err != nil {
		return err
	}
	err = f.claims.ReadState(path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	f.stored, err = storedAddresses(content)
	return err
}

func (f *Folder) readFile(path string) error {
	parser := hclparse.NewParser()
	parse := parser.ParseHCLFile
	if strings.HasSuffix(path, ".json") {
		parse = parser.ParseJSONFile
	}
	file, diags := parse(path)
	if diags.HasErrors() {
		return diags
	}
	content, _, diags := file.Body.PartialContent(folderSchema)
	if diags.HasErrors() {
		return diags
	}
	for _, block := range content.Blocks {
		f.declare(block)
		switch block.Type {
		case "terraform":
			f.readRequirements(block.Body)
		case "provider":
			isDefault := block.Labels[0] == providerName && expression(block.Body, "alias") == nil
			f.hasProvider = f.hasProvider || isDefault
		case "resource":
			f.readResource(block)
		case "import":
			f.readImport(path, block.Body)
		case "moved", "removed":
			// Terraform refuses a resource at an address that was moved from, or removed.
			f.takeLabel(expression(block.Body, "from"))
		}
	}
	return nil
}

// expression is nil for an argument that is not set. Terraform reports whatever else is wrong with the block.
func expression(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute, isSet := content.Attributes[name]; isSet {
		return attribute.Expr
	}
	return nil
}

// literal is empty for an argument that is not set, or is not plain text.
func literal(body hcl.Body, name string) string {
	written := expression(body, name)
	if written == nil {
		return ""
	}
	value, diags := written.Value(nil)
	if diags.HasErrors() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

func (f *Folder) readRequirements(body hcl.Body) {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}})
	for _, block := range content.Blocks {
		f.hasRequirements = true
		f.requiresCapacity = f.requiresCapacity || expression(block.Body, providerName) != nil
	}
}

func (f *Folder) readResource(block *hcl.Block) {
	family := labelFamily(block.Labels[0])
	f.labels[labelled{family, block.Labels[1]}] = true
	if family == reservationType {
		f.names[literal(block.Body, "name")] = true
	}
}

func (f *Folder) readImport(path string, body hcl.Body) {
	resourceType := f.takeLabel(expression(body, "to"))
	id := literal(body, "id")
	switch {
	case strings.HasPrefix(id, "arn:"):
	case resourceType == groupType:
		id = groupClaim(id)
	case isPurchaseID(id):
		id, _, _ = strings.Cut(id, "@")
	case resourceType == fillType && id != "":
		id = fillClaim(id)
	default:
		return
	}
	f.claims[id] = fmt.Sprintf("%s already imports it.", path)
}

// groupClaim is the key of a claim on a group that is given as NAME or NAME@REGION. A share may have the same name.
func groupClaim(importID string) string { return "group:" + importID }

// fillClaim is the key of a claim on a fill that is given as NAME or NAME@REGION.
func fillClaim(importID string) string { return "fill:" + importID }

// takeLabel notes the label in an address, and returns its type.
func (f *Folder) takeLabel(address hcl.Expression) string {
	if address == nil {
		return ""
	}
	steps, diags := hcl.AbsTraversalForExpr(address)
	if diags.HasErrors() || len(steps) < 2 {
		return ""
	}
	if label, isName := steps[1].(hcl.TraverseAttr); isName {
		f.labels[labelled{labelFamily(steps.RootName()), label.Name}] = true
	}
	return steps.RootName()
}
