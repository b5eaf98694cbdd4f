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
func Describe(typed string) (Rule, error) {
	name := strings.ToLower(strings.Trim(typed, "[] "))
	name = strings.ReplaceAll(name, "-", "_")
	page, err := policies.Files.ReadFile(rulesFolder + name + ".md")
	if err != nil {
		return Rule{}, fmt.Errorf("there is no rule %q: use one of %s", typed, strings.Join(RuleNames(), ", "))
	}
	source, err := policies.Files.ReadFile(rulesFolder + name + ".rego")
	if err != nil {
		return Rule{}, err
	}
	module, err := ast.ParseModuleWithOpts(name, string(source), ast.ParserOptions{ProcessAnnotation: true})
	if err != nil {
		return Rule{}, err
	}
	if len(module.Annotations) == 0 {
		return Rule{}, fmt.Errorf("the rule %s has no METADATA with a description", name)
	}
	return Rule{
		Name:  name,
		Title: stringConstant(module, "title"),
		Why:   module.Annotations[0].Description,
		Level: stringConstant(module, "level"),
		Page:  string(page),
	}, nil
}

func stringConstant(module *ast.Module, name string) string {
	for _, rule := range module.Rules {
		if nameOf(rule) == name {
			value, _ := rule.Head.Value.Value.(ast.String)
			return string(value)
		}
	}
	return ""
}
