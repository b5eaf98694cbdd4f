package gate

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/policies"
)

// Rule describes one of our rules.
type Rule struct {
	Name, Title, Why string
	// Level is its default severity.
	Level string
	// Page is Markdown: when it fires, its examples, and how to waive it.
	Page string
}

// RuleNames lists our rules.
func RuleNames() []string {
	files, _ := fs.Glob(policies.Files, rulesFolder+"*.rego")
	var names []string
	for _, file := range files {
		if isPolicy(file) {
			names = append(names, strings.TrimSuffix(path.Base(file), ".rego"))
		}
	}
	return names
}

// Describe takes a rule's name in any case, and with hyphens or brackets.
func Describe(name string) (Rule, error) {
	rule := Rule{Name: strings.ReplaceAll(strings.ToLower(strings.Trim(name, "[] ")), "-", "_")}
	page, err := policies.Files.ReadFile(rulesFolder + rule.Name + ".md")
	if err != nil {
		return rule, fmt.Errorf("there is no rule %q: use one of %s", name, strings.Join(RuleNames(), ", "))
	}
	source, err := policies.Files.ReadFile(rulesFolder + rule.Name + ".rego")
	if err != nil {
		return rule, err
	}
	module, err := ast.ParseModuleWithOpts(rule.Name, string(source), ast.ParserOptions{ProcessAnnotation: true})
	if err != nil {
		return rule, err
	}
	rule.Title, rule.Why, rule.Page = module.Annotations[0].Title, module.Annotations[0].Description, string(page)
	for _, defined := range module.Rules {
		if defined.Head.Name == "level" {
			rule.Level = strings.Trim(defined.Head.Value.String(), `"`)
		}
	}
	return rule, nil
}
