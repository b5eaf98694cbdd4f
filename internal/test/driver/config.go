package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Config is a parsed root module.
type Config struct {
	providers map[string]cty.Value
	resources []*resource
	byAddress map[string]*resource
	moves     map[string]string
	imports   map[string]string
	forgotten map[string]bool
}

type resource struct {
	address, typeName, provider string
	schema                      *schema
	body                        hcl.Body
	// references are the resources that it names, and dependencies are those with all that they depend on.
	references, dependencies []string
	createBeforeDestroy      bool
}

type fileSyntax struct {
	Providers []struct {
		Name  string   `hcl:"name,label"`
		Alias string   `hcl:"alias,optional"`
		Body  hcl.Body `hcl:",remain"`
	} `hcl:"provider,block"`
	Resources []resourceSyntax `hcl:"resource,block"`
	Moves     []struct {
		From hcl.Expression `hcl:"from"`
		To   hcl.Expression `hcl:"to"`
	} `hcl:"moved,block"`
	Imports []struct {
		To hcl.Expression `hcl:"to"`
		ID string         `hcl:"id"`
	} `hcl:"import,block"`
	Removals []struct {
		From      hcl.Expression `hcl:"from"`
		Lifecycle struct {
			Destroy bool `hcl:"destroy"`
		} `hcl:"lifecycle,block"`
	} `hcl:"removed,block"`
}

type resourceSyntax struct {
	Type      string         `hcl:"type,label"`
	Name      string         `hcl:"name,label"`
	Provider  hcl.Expression `hcl:"provider,optional"`
	DependsOn hcl.Expression `hcl:"depends_on,optional"`
	Lifecycle *struct {
		CreateBeforeDestroy bool `hcl:"create_before_destroy"`
	} `hcl:"lifecycle,block"`
	Body hcl.Body `hcl:",remain"`
}

// Parse reads a configuration.
func (s *Schemas) Parse(text string) (*Config, error) {
	file, diags := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	var syntax fileSyntax
	diags = gohcl.DecodeBody(file.Body, nil, &syntax)
	if diags.HasErrors() {
		return nil, diags
	}
	config := &Config{
		providers: map[string]cty.Value{}, byAddress: map[string]*resource{},
		moves: map[string]string{}, imports: map[string]string{}, forgotten: map[string]bool{},
	}
	for _, block := range syntax.Providers {
		config.providers[block.Alias], diags = hcldec.Decode(block.Body, s.provider.spec, nil)
		if diags.HasErrors() {
			return nil, diags
		}
	}
	for _, block := range syntax.Resources {
		err := config.addResource(block, s.resources[block.Type])
		if err != nil {
			return nil, err
		}
	}
	for _, block := range syntax.Moves {
		config.moves[addressIn(block.From)] = addressIn(block.To)
	}
	for _, block := range syntax.Imports {
		config.imports[addressIn(block.To)] = block.ID
	}
	for _, block := range syntax.Removals {
		config.forgotten[addressIn(block.From)] = !block.Lifecycle.Destroy
	}
	for _, r := range config.resources {
		err := config.findDependencies(r, nil)
		if err != nil {
			return nil, err
		}
	}
	return config, nil
}

func (c *Config) addResource(block resourceSyntax, schema *schema) error {
	r := &resource{address: block.Type + "." + block.Name, typeName: block.Type, schema: schema, body: block.Body}
	if schema == nil {
		return fmt.Errorf("%s: the provider has no such resource type", r.address)
	}
	if c.byAddress[r.address] != nil {
		return fmt.Errorf("%s is declared twice", r.address)
	}
	_, r.provider, _ = strings.Cut(addressIn(block.Provider), ".")
	r.createBeforeDestroy = block.Lifecycle != nil && block.Lifecycle.CreateBeforeDestroy
	for _, traversal := range append(hcldec.Variables(block.Body, schema.spec), block.DependsOn.Variables()...) {
		r.references = append(r.references, addressOf(traversal))
	}
	r.references = union(r.references)
	c.resources = append(c.resources, r)
	c.byAddress[r.address] = r
	return nil
}

func (c *Config) findDependencies(r *resource, path []string) error {
	if slices.Contains(path, r.address) {
		return fmt.Errorf("cycle: %s", strings.Join(path, ", "))
	}
	if r.dependencies != nil {
		return nil
	}
	found := slices.Clone(r.references)
	for _, address := range r.references {
		other := c.byAddress[address]
		if other == nil {
			return fmt.Errorf("%s refers to %s, which is not declared", r.address, address)
		}
		err := c.findDependencies(other, append(path, r.address))
		if err != nil {
			return err
		}
		found = append(found, other.dependencies...)
	}
	r.dependencies = union(found)
	return nil
}

// addressIn is empty for an argument that was left out.
func addressIn(expression hcl.Expression) string {
	traversals := expression.Variables()
	if len(traversals) == 0 {
		return ""
	}
	return addressOf(traversals[0])
}

func addressOf(traversal hcl.Traversal) string {
	if len(traversal) < 2 {
		return traversal.RootName()
	}
	name, _ := traversal[1].(hcl.TraverseAttr)
	return traversal.RootName() + "." + name.Name
}

func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
