package report

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Existing is the configuration that an order joins. The zero value is an empty folder.
type Existing struct {
	HasRequirements bool
	// Declares takes an address such as provider.aws or variable.token. It may be nil.
	Declares func(address string) bool
	// Undeclared is what the folder's state has and its files do not, as when one has been overwritten.
	Undeclared []string
}

func (e Existing) has(address string) bool { return e.Declares != nil && e.Declares(address) }

// addStop fails every plan of a folder that would release what it holds. A warning alone could go unread.
func (e Existing) addStop(body *hclwrite.Body, label string) {
	if len(e.Undeclared) == 0 {
		return
	}
	output := appendSpaced(body, "output", label+"_stop")
	output.SetAttributeValue("value", cty.True)
	check := appendSpaced(output, "precondition")
	// Terraform takes no condition that is a constant.
	never := hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(`terraform.workspace == ""`)}}
	check.SetAttributeRaw("condition", never)
	check.SetAttributeValue("error_message", cty.StringVal(fmt.Sprintf(
		"When this file was written, no file declared %s, so an apply would release it. "+
			"Restore its configuration, unless you mean that. Then delete this output.",
		strings.Join(e.Undeclared, ", "))))
}
