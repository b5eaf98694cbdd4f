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

const (
	showJSON = "terraform show -json plan > plan.json"
	// A saved plan is a zip file.
	zipSignature = "PK\x03\x04"
)

// readText also reads the UTF-16 that Windows PowerShell's > writes.
func readText(from io.Reader, what string, limit int64) ([]byte, error) {
	tooLarge := &inputError{
		message: fmt.Sprintf("The %s is over the limit of %d MiB.", what, limit>>20),
		remedy:  "Check that it is the right file.",
	}
	size := sizeIfKnown(from)
	if size > limit {
		return nil, tooLarge
	}
	var text bytes.Buffer
	text.Grow(int(size) + bytes.MinRead)
	decoded := transform.NewReader(from, unicode.BOMOverride(transform.Nop))
	_, err := text.ReadFrom(io.LimitReader(decoded, limit+1))
	if err != nil {
		return nil, &inputError{
			message: fmt.Sprintf("The %s could not be read: %v.", what, err),
			remedy:  "Check the path.",
		}
	}
	if int64(text.Len()) > limit {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

// sizeIfKnown is 0 for anything but a file.
func sizeIfKnown(from io.Reader) int64 {
	file, isFile := from.(fs.File)
	if !isFile {
		return 0
	}
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func readPlan(from io.Reader) (*outline, error) {
	text, err := readText(from, "plan", MaxPlanBytes)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(text, []byte(zipSignature)):
		return nil, &inputError{
			message: "This is a binary plan.",
			remedy:  "Convert it with `" + showJSON + "` (or tofu), and check that file.",
		}
	case len(bytes.TrimSpace(text)) == 0:
		return nil, &inputError{message: "The plan is empty.", remedy: "Check that `" + showJSON + "` succeeded."}
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, &inputError{
			message: "This is the log of `terraform plan -json`, not a plan.",
			remedy:  "Save the plan with -out plan, then run `" + showJSON + "`.",
		}
	}
	plan, err := scanPlan(text)
	if err != nil {
		return nil, invalidJSON(err, text)
	}
	return plan, nil
}

func invalidJSON(scanErr error, text []byte) error {
	// The standard library's account of a fault is the plainer one.
	err := cmp.Or(json.Unmarshal(text, new(json.RawMessage)), scanErr)
	place := ""
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		place = fmt.Sprintf(" at byte %d of %d", syntax.Offset, len(text))
	}
	return &inputError{
		message: fmt.Sprintf("The plan is not valid JSON%s: %v.", place, err),
		remedy:  "Write it again with `" + showJSON + "`, with no wrapper that prints other text.",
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
		return nil, &inputError{
			message: fmt.Sprintf("The settings are not valid YAML: %v.", err),
			remedy:  "Correct the settings file. Indent with spaces, and give each key once.",
		}
	}
	if countDocuments(text) > 1 {
		return nil, &inputError{
			message: "The settings file has several YAML documents, and only the first would be read.",
			remedy:  "Remove the --- between them, and merge them.",
		}
	}
	err = util.UnmarshalJSON(asJSON, &data)
	if err != nil || len(data) == 0 {
		return nil, &inputError{
			message: `The settings file has no "capacity" key.`,
			remedy:  "Put the settings under capacity:, or write capacity: {} for the defaults.",
		}
	}
	for key := range data {
		if key != "capacity" {
			return nil, &inputError{
				message: fmt.Sprintf(`The settings file has the key %q at its top, where only "capacity" belongs.`, key),
				remedy:  "Put every setting under capacity:, indented.",
			}
		}
	}
	return data, nil
}

// countDocuments leaves out empty ones, such as that after a final ---.
func countDocuments(text []byte) int {
	decoder := goyaml.NewDecoder(bytes.NewReader(text))
	count := 0
	for {
		var document goyaml.Node
		if decoder.Decode(&document) != nil {
			return count
		}
		if len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
			count++
		}
	}
}
