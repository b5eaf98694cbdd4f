package gate

import (
	"bytes"
	"fmt"
	"regexp"

	goyaml "go.yaml.in/yaml/v3"
)

// refuseMisreadYAML refuses what is valid YAML, and would be read otherwise than its writer meant.
func refuseMisreadYAML(text []byte) error {
	documents := documentsIn(text)
	if len(documents) > 1 {
		return &inputError{
			message: "The settings file has several YAML documents, and only the first would be read.",
			remedy:  "Remove the --- between them, and merge them.",
		}
	}
	number := firstOctal(documents)
	if number != nil {
		return &inputError{
			message: fmt.Sprintf("On line %d of the settings, YAML reads %s as an octal number.", number.Line, number.Value),
			remedy:  "Remove the leading zero.",
		}
	}
	return nil
}

// documentsIn leaves out empty ones, such as that after a final ---.
func documentsIn(text []byte) []*goyaml.Node {
	decoder := goyaml.NewDecoder(bytes.NewReader(text))
	var documents []*goyaml.Node
	for {
		var document goyaml.Node
		if decoder.Decode(&document) != nil {
			return documents
		}
		if len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
			documents = append(documents, &document)
		}
	}
}

// Below 8, octal and decimal agree.
var octal = regexp.MustCompile(`^0+[1-7][0-7]+$`)

// An account ID keeps its zeros, and foreign_principal reads it.
const accountIDDigits = 12

func firstOctal(nodes []*goyaml.Node) *goyaml.Node {
	for _, node := range nodes {
		if node.Tag == "!!int" && octal.MatchString(node.Value) && len(node.Value) != accountIDDigits {
			return node
		}
		inside := firstOctal(node.Content)
		if inside != nil {
			return inside
		}
	}
	return nil
}

var (
	printedWaiver = regexp.MustCompile(`(?m)^\s*- \{rule: `)
	waiversKey    = regexp.MustCompile(`(?m)^\s*waivers:`)
)

// yamlRemedy is for settings that are not valid YAML. A printed waiver that is added with no key above it does that.
func yamlRemedy(text []byte) string {
	if printedWaiver.Match(text) && !waiversKey.Match(text) {
		return `A waiver belongs below a line "waivers:", indented once under "capacity:". Add that line.`
	}
	return "Correct the settings file. Indent with spaces, and give each key once."
}
