package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"sigs.k8s.io/yaml"
)

const settingsKey = "capacity"

// settings is what the rules read as data.capacity. The zero value is no settings.
type settings struct {
	values *ast.Term
	// origins is empty unless several files were merged.
	origins origins
}

// settingsFile is what one file has under its top key.
type settingsFile struct {
	name   string
	values *ast.Term
}

// loadSettings leaves one file for the rules to check as they run.
// It checks each of several on its own first, since merging would move or hide a mistake.
func loadSettings(ctx context.Context, compiler *ast.Compiler, request Request) (settings, error) {
	inputs := distinct(request.Settings)
	switch {
	case len(inputs) == 0:
		return settings{}, nil
	case len(inputs) == 1 && !request.namesSettings:
		values, err := readSettings(inputs[0])
		return settings{values: values}, err
	}

	var files []settingsFile
	var mistakes []error
	for _, in := range inputs {
		values, err := readSettings(in)
		if err == nil {
			err = checkSettings(ctx, evaluator{compiler: compiler, settings: settings{values: values}})
		}
		if err != nil {
			mistakes = append(mistakes, inSettingsFile(in.Name, err))
		}
		files = append(files, settingsFile{name: in.Name, values: values})
	}
	if len(mistakes) > 0 {
		return settings{}, errors.Join(mistakes...)
	}
	if len(files) == 1 {
		return settings{values: files[0].values}, nil
	}
	return merge(files)
}

func inSettingsFile(name string, err error) error {
	var all []error
	for _, each := range unjoined(err) {
		named := *asInputError(each)
		named.settings = name
		all = append(all, &named)
	}
	return errors.Join(all...)
}

// checkSettings gives an error for each mistake that would keep the rules from judging a plan.
func checkSettings(ctx context.Context, policies evaluator) error {
	// No such mistake depends on the date.
	plan, err := planReader{}.read(ctx, emptyPlan(time.Unix(0, 0)))
	if err != nil {
		return err
	}
	result, err := ask[Result](ctx, policies, reportRule, plan.Value)
	if err != nil || result.Readable() {
		return err
	}
	result.sortFindings()
	var mistakes []error
	for _, finding := range result.Findings {
		mistakes = append(mistakes, &inputError{message: finding.Message, remedy: finding.Remedy})
	}
	return errors.Join(mistakes...)
}

// readSettings returns what is under the file's top key. Rego checks all that is inside it.
func readSettings(in Input) (*ast.Term, error) {
	text, err := in.text("settings", MaxSettingsBytes)
	if err != nil {
		return nil, err
	}
	asJSON, err := yaml.YAMLToJSONStrict(text)
	if err != nil {
		return nil, &inputError{
			message: fmt.Sprintf("The settings are not valid YAML: %v.", err),
			remedy:  yamlRemedy(text),
		}
	}
	err = refuseMisreadYAML(text)
	if err != nil {
		return nil, err
	}
	document, err := parseJSON(asJSON)
	if err != nil {
		return nil, err
	}
	top, isMap := document.Value.(ast.Object)
	if !isMap || top.Len() == 0 {
		return nil, &inputError{
			message: `The settings file has no "capacity" key.`,
			remedy:  "Put the settings under capacity:, or write capacity: {} for the defaults.",
		}
	}
	for _, key := range top.Keys() {
		if textOf(key) != settingsKey {
			return nil, &inputError{
				message: fmt.Sprintf(`The settings file has the key %v at its top, where only "capacity" belongs.`, key),
				remedy:  "Put every setting under capacity:, indented.",
			}
		}
	}
	return top.Get(ast.StringTerm(settingsKey)), nil
}

// textOf gives a string without its quotes, and any other value as JSON has it.
func textOf(term *ast.Term) string {
	text, isString := term.Value.(ast.String)
	if isString {
		return string(text)
	}
	return term.String()
}
