package adopt

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	reservationType = "capacity_reservation"
	futureType      = "capacity_future_reservation"
	blockType       = "capacity_block"
	fillType        = "capacity_fill"
	topologyType    = "capacity_topology"
	loanType        = "capacity_loan"
	shareType       = "capacity_share"
	groupType       = "capacity_group"
)

var resourceTypes = map[reservation.Kind]string{
	reservation.Immediate: reservationType,
	reservation.Future:    futureType,
	reservation.Block:     blockType,
	reservation.Loan:      loanType,
}

var nouns = map[string]string{
	reservationType: "reservation",
	futureType:      "request",
	blockType:       "block",
	fillType:        "fill",
	topologyType:    "topology",
	loanType:        "loan",
	shareType:       "share",
	groupType:       "group",
}

// Resource is one resource block, with its import block.
type Resource struct {
	Type, Label, Region string
	// ID is what it is imported by.
	ID string
	// notes go in a comment above it.
	notes     []string
	arguments []argument
	tags      map[string]string
}

// argument is an argument of a block, or an entry of an object.
type argument struct {
	name  string
	value hclwrite.Tokens
}

// Address is how Terraform names it.
func (r *Resource) Address() string { return r.Type + "." + r.Label }

func (r *Resource) set(name string, value hclwrite.Tokens) {
	r.arguments = append(r.arguments, argument{name, value})
}

// setUnless leaves out an argument that is empty, or has its default.
func (r *Resource) setUnless(byDefault, name, value string) {
	if value != "" && value != byDefault {
		r.set(name, text(value))
	}
}

// reference leads to an object that has an id and an arn: a resource, or one of a topology's slices.
type reference hcl.Traversal

func (r *Resource) reference() reference {
	return reference{hcl.TraverseRoot{Name: r.Type}, hcl.TraverseAttr{Name: r.Label}}
}

func (r reference) slice(name string) reference {
	return slices.Concat(r, reference{hcl.TraverseAttr{Name: "slices"}, hcl.TraverseIndex{Key: cty.StringVal(name)}})
}

func (r reference) to(attribute string) hclwrite.Tokens {
	return hclwrite.TokensForTraversal(hcl.Traversal(slices.Concat(r, reference{hcl.TraverseAttr{Name: attribute}})))
}

func text(value string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(value)) }

func number(value int) hclwrite.Tokens {
	return hclwrite.TokensForValue(cty.NumberIntVal(int64(value)))
}

func yes() hclwrite.Tokens { return hclwrite.TokensForValue(cty.True) }

func no() hclwrite.Tokens { return hclwrite.TokensForValue(cty.False) }

func date(at time.Time) hclwrite.Tokens { return text(at.UTC().Format(time.RFC3339)) }

func texts(values []string) hclwrite.Tokens {
	var items []hclwrite.Tokens
	for _, value := range values {
		items = append(items, text(value))
	}
	return list(items)
}

func token(kind hclsyntax.TokenType, bytes string) *hclwrite.Token {
	return &hclwrite.Token{Type: kind, Bytes: []byte(bytes)}
}

// list gives each item a line, if there are several.
func list(items []hclwrite.Tokens) hclwrite.Tokens {
	if len(items) <= 1 {
		return hclwrite.TokensForTuple(items)
	}
	tokens := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), token(hclsyntax.TokenNewline, "\n")}
	for _, item := range items {
		tokens = append(tokens, item...)
		tokens = append(tokens, token(hclsyntax.TokenComma, ","), token(hclsyntax.TokenNewline, "\n"))
	}
	return append(tokens, token(hclsyntax.TokenCBrack, "]"))
}

var (
	plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	keywords = []string{"for", "null", "true", "false"}
)

func object(entries []argument) hclwrite.Tokens {
	var attributes []hclwrite.ObjectAttrTokens
	for _, entry := range entries {
		key := text(entry.name)
		if plainKey.MatchString(entry.name) && !slices.Contains(keywords, entry.name) {
			key = hclwrite.TokensForIdentifier(entry.name)
		}
		attributes = append(attributes, hclwrite.ObjectAttrTokens{Name: key, Value: entry.value})
	}
	return hclwrite.TokensForObject(attributes)
}

func textMap(values map[string]string) hclwrite.Tokens {
	var entries []argument
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, argument{key, text(values[key])})
	}
	return object(entries)
}
