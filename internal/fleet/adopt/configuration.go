package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	providerName   = "capacity"
	providerSource = "terraformprovidercapacity/capacity"
)

// Configuration is the estate as one file of HCL, formatted. It has no date, so the same estate gives the same bytes.
func (e *Estate) Configuration() []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	comment(body, "Written by capacity adopt. The import blocks can go once they are applied.", "")
	comment(body, e.Summary()...)
	into := e.spec.Into
	if into == nil || !into.hasRequirements {
		writeRequirements(body)
	}
	writesProvider := into == nil || !into.hasProvider
	regions := e.adoptedRegions()
	if writesProvider {
		e.writeProvider(body, regions)
	}
	// The region of a provider block that is not ours may be any, and may change.
	namesRegion := !writesProvider || len(regions) > 1
	for _, resource := range e.Resources {
		resource.write(body, namesRegion)
	}
	return file.Bytes()
}

func (e *Estate) adoptedRegions() []string {
	var regions []string
	for _, resource := range e.Resources {
		regions = append(regions, resource.Region)
	}
	return slices.Compact(regions)
}

func comment(body *hclwrite.Body, lines ...string) {
	for _, line := range lines {
		if line != "" {
			line = " " + words.OneLine(line)
		}
		body.AppendUnstructuredTokens(hclwrite.Tokens{token(hclsyntax.TokenComment, "#"+line+"\n")})
	}
}

func writeRequirements(body *hclwrite.Body) {
	body.AppendNewline()
	required := body.AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	required.SetAttributeRaw(providerName, object([]argument{{"source", text(providerSource)}}))
}

func (e *Estate) writeProvider(body *hclwrite.Body, adoptedRegions []string) {
	body.AppendNewline()
	provider := body.AppendNewBlock("provider", []string{providerName}).Body()
	if len(adoptedRegions) > 0 {
		provider.SetAttributeRaw("region", text(adoptedRegions[0]))
	} else if len(e.spec.Regions) == 1 {
		provider.SetAttributeRaw("region", text(e.spec.Regions[0]))
	}
	if e.spec.Profile != "" {
		provider.SetAttributeRaw("profile", text(e.spec.Profile))
	}
	provider.SetAttributeRaw("allowed_account_ids", texts([]string{e.spec.Account}))
}

func (r *Resource) write(body *hclwrite.Body, namesRegion bool) {
	body.AppendNewline()
	comment(body, r.notes...)
	resource := body.AppendNewBlock("resource", []string{r.Type, r.Label}).Body()
	for i, each := range r.arguments {
		resource.SetAttributeRaw(each.name, each.value)
		// The first argument says what it is, and the region where.
		if i == 0 && namesRegion {
			resource.SetAttributeRaw("region", text(r.Region))
		}
	}
	resource.SetAttributeRaw("protect_in_use", yes())
	if len(r.tags) > 0 {
		resource.AppendNewline()
		resource.SetAttributeRaw("tags", textMap(r.tags))
	}

	id := r.ID
	// A share's ARN has its region.
	if namesRegion && r.Type != shareType {
		id += "@" + r.Region
	}
	body.AppendNewline()
	imported := body.AppendNewBlock("import", nil).Body()
	imported.SetAttributeTraversal("to", hcl.Traversal(r.reference()))
	imported.SetAttributeRaw("id", text(id))
}
