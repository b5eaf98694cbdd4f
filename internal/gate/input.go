package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/open-policy-agent/opa/v1/util"
	goyaml "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"
)

// Limits on input. They are far above real use.
const (
	MaxPlanBytes     = 1 << 30
	MaxSettingsBytes = 16 << 20
)

const showJSON = "terraform show -json plan > plan.json"

// readText also reads the UTF-16 that Windows PowerShell's > writes.
func readText(from io.Reader, what string, limit int64) ([]byte, error) {
	tooLarge := &inputError{fmt.Sprintf("The %s is over the limit of %d MiB.", what, limit>>20), "Check that it is the right file."}
	var text bytes.Buffer
	if file, isFile := from.(fs.File); isFile {
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			return nil, tooLarge
		} else if err == nil {
			text.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	if _, err := text.ReadFrom(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), limit+1)); err != nil {
		return nil, &inputError{fmt.Sprintf("The %s could not be read: %v.", what, err), "Check the path."}
	}
	if int64(text.Len()) > limit {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

func readPlan(from io.Reader) (*outline, error) {
	text, err := readText(from, "plan", MaxPlanBytes)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, &inputError{"This is a binary plan.", "Convert it with `" + showJSON + "` (or tofu), and check that file."}
	case len(bytes.TrimSpace(text)) == 0:
		return nil, &inputError{"The plan is empty.", "Check that `" + showJSON + "` succeeded."}
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, &inputError{"This is the log of `terraform plan -json`, not a plan.", "Save the plan with -out plan, then run `" + showJSON + "`."}
	}
	plan, err := scanPlan(text)
	if err != nil {
		// The standard library's account of a fault is the plainer one.
		return nil, invalidJSON(cmp.Or(json.Unmarshal(text, new(json.RawMessage)), err), text)
	}
	return plan, nil
}

func invalidJSON(err error, text []byte) error {
	place := ""
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		place = fmt.Sprintf(" at byte %d of %d", syntax.Offset, len(text))
	}
	return &inputError{
		fmt.Sprintf("The plan is not valid JSON%s: %v.", place, err),
		"Write it again with `" + showJSON + "`, with no wrapper that prints other text.",
	}
}

// readSettings returns OPA's data document, as conftest's --data would. Rego checks all that is inside it.
func readSettings(from io.Reader) (map[string]any, error) {
	data := map[string]any{}
	if from == nil {
		return data, nil
	}
	text, err := readText(from, "settings file", MaxSettingsBytes)
	if err != nil {
		return nil, err
	}
	asJSON, err := yaml.YAMLToJSONStrict(text)
	if err != nil {
		return nil, &inputError{fmt.Sprintf("The settings are not valid YAML: %v.", err), "Correct the settings file. Indent with spaces, and give each key once."}
	}
	if documents(text) > 1 {
		return nil, &inputError{"The settings file has several YAML documents, and only the first would be read.", "Remove the --- between them, and merge them."}
	}
	if util.UnmarshalJSON(asJSON, &data) != nil || len(data) == 0 {
		return nil, &inputError{`The settings file has no "capacity" key.`, "Put the settings under capacity:, or write capacity: {} for the defaults."}
	}
	for key := range data {
		if key != "capacity" {
			return nil, &inputError{fmt.Sprintf(`The settings file has the key %q at its top, where only "capacity" belongs.`, key), "Put every setting under capacity:, indented."}
		}
	}
	return data, nil
}

func documents(text []byte) int {
	count := 0
	for decoder := goyaml.NewDecoder(bytes.NewReader(text)); ; {
		var node goyaml.Node
		if decoder.Decode(&node) != nil {
			return count
		}
		if len(node.Content) > 0 && node.Content[0].Tag != "!!null" {
			count++
		}
	}
}
