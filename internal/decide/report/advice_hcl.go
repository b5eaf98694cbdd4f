package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// ProviderSource is the provider's address in required_providers.
const ProviderSource = "terraformprovidercapacity/capacity"

// AdviceConfig is one option of some advice, to be written as a configuration.
type AdviceConfig struct {
	Result advice.Result
	Option advice.Option
	// Floor is nil if nothing was measured.
	Floor *FloorConfig
	// Profile is the AWS profile. It may be empty.
	Profile  string
	Pricing  Pricing
	Existing Existing
}

// AdviceHCL writes a configuration that orders the option, under comments with the waivers that it needs.
// An option with nothing for Terraform to order today gives the floor alone, and says why.
func AdviceHCL(w io.Writer, config AdviceConfig) error {
	orders, whyNone, err := config.ordersToday()
	if err != nil {
		return err
	}
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	config.addProviders(body, orders)
	config.Existing.addStop(body, config.Result.Label)
	if config.Floor != nil {
		err = config.Floor.addTo(body, config.Result.Label, config.Existing)
	}
	config.addPrice(body, orders)
	for _, order := range orders {
		err = errors.Join(err, config.addOrder(body, order))
	}
	if err != nil {
		return err
	}
	blocks := strings.TrimLeft(string(hclwrite.Format(file.Bytes())), "\n")
	_, err = io.WriteString(w, config.header(whyNone)+"\n"+blocks)
	return err
}

func (c AdviceConfig) pool() advice.Pool {
	return advice.Pool{InstanceType: c.Result.InstanceType, Region: c.Result.Region}
}

func (c AdviceConfig) ordersToday() (orders []advice.Order, whyNone string, err error) {
	option := c.Option
	switch {
	case !option.Feasible:
		return nil, "", fmt.Errorf("%s is not feasible. %s", option.Product, strings.Join(option.WhyNot, " "))
	case option.Product == advice.OnDemand:
		return nil, "On demand needs no order.", nil
	case len(option.Orders) == 0:
		return nil, "It is bought outside Terraform. Once it is, declare it under held_elsewhere in the settings.", nil
	}
	first := option.Orders[0]
	opens := advice.OpensAt(first)
	switch {
	case opens.After(c.Result.AdvisedAt):
		return nil, fmt.Sprintf("AWS takes no order before %s. Run this again on %s.",
			opens.Format(time.DateOnly), *option.OrderBy), nil
	case option.NonCancellable == nil:
		return nil, "", fmt.Errorf("%s cannot be ordered without its price. %s", option.Product, option.Unpriced)
	case first.Zone == "" && first.Type != advice.BlockResource:
		return nil, "", fmt.Errorf("a reservation is in one zone: add --zones %sa, or another", c.Result.Region)
	}
	return option.Orders, "", nil
}

func (c AdviceConfig) header(whyNone string) string {
	var text strings.Builder
	paragraph := func(sentences string) { writeHanging(&text, "", sentences) }
	writeWarnings(&text, c.Result.Warnings)
	option := c.Option
	if option.Recommended {
		paragraph(c.Result.Advice)
	} else {
		paragraph(fmt.Sprintf("This is the option %s, which is not the advice. The advice: %s",
			option.Product, c.Result.Advice))
	}
	if whyNone != "" {
		paragraph(whyNone + " This configuration buys nothing.")
		return commented(text.String())
	}
	paragraph("Keep this file while the order lasts, and write any later order to a new one.")
	if option.Orders[0].Type == advice.ReservationResource {
		paragraph(fmt.Sprintf("Apply it on %s: a reservation bills from its apply. It is targeted, so point the "+
			"launch templates at it. It lets the capacity go at end_date, so move that if the need lasts.",
			*option.OrderBy))
	}
	if c.Result.Demand.Held > 0 {
		paragraph(fmt.Sprintf("It leaves room for the %s already held. The gate counts those only if they are in this "+
			"state, its settings or its inventory.", words.Amount(c.Result.Demand.Held, c.Result.Unit)))
	}
	for _, denial := range option.Gate.Denials {
		paragraph(fmt.Sprintf("The gate denies %s (%s). %s", denial.Address, denial.Rule, denial.Message))
	}
	if len(option.Gate.Waivers) > 0 {
		text.WriteString("It passes once a reviewer adds these to the settings:\n\ncapacity:\n  waivers:\n")
		for _, waiver := range option.Gate.Waivers {
			text.WriteString("    - " + words.OneLine(waiver) + "\n")
		}
	}
	return commented(text.String())
}

func commented(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return out.String()
}

func (c AdviceConfig) addProviders(body *hclwrite.Body, orders []advice.Order) {
	type provider struct{ name, source string }
	providers := []provider{{name: "capacity", source: ProviderSource}}
	if slices.ContainsFunc(orders, func(o advice.Order) bool { return o.Type == advice.SavingsPlanResource }) {
		providers = append(providers, provider{name: "aws", source: "hashicorp/aws"})
	}
	if !c.Existing.HasRequirements {
		required := body.AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
		for _, p := range providers {
			required.SetAttributeValue(p.name, cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(p.source)}))
		}
	}
	for _, p := range providers {
		if c.Existing.has("provider." + p.name) {
			continue
		}
		block := appendSpaced(body, "provider", p.name)
		block.SetAttributeValue("region", cty.StringVal(c.Result.Region))
		if c.Profile != "" {
			block.SetAttributeValue("profile", cty.StringVal(c.Profile))
		}
	}
}

func appendSpaced(body *hclwrite.Body, blockType string, labels ...string) *hclwrite.Body {
	body.AppendNewline()
	return body.AppendNewBlock(blockType, labels).Body()
}

func (c AdviceConfig) addOrder(body *hclwrite.Body, order advice.Order) error {
	const offerings = "aws_savingsplans_offerings"
	isPlan := order.Type == advice.SavingsPlanResource
	if isPlan {
		c.addOfferingSearch(appendSpaced(body, "data", offerings, order.Name), order)
	}
	resource := appendSpaced(body, "resource", order.Type, order.Name)
	if isPlan {
		resource.SetAttributeTraversal("savings_plan_offering_id", hcl.Traversal{
			hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: offerings}, hcl.TraverseAttr{Name: order.Name},
			hcl.TraverseAttr{Name: "offerings"}, hcl.TraverseIndex{Key: cty.Zero},
			hcl.TraverseAttr{Name: "offering_id"},
		})
	}
	for _, argument := range order.Arguments(c.pool(), c.Result.AdvisedAt) {
		value, err := hclValue(argument.Value)
		if err != nil {
			return err
		}
		resource.SetAttributeValue(argument.Name, value)
	}
	return nil
}

// addOfferingSearch puts the plan's term and type in the plan, where the gate reads them.
func (c AdviceConfig) addOfferingSearch(search *hclwrite.Body, order advice.Order) {
	listOf := func(value cty.Value) cty.Value { return cty.ListVal([]cty.Value{value}) }
	search.SetAttributeValue("plan_types", listOf(cty.StringVal(order.PlanType)))
	search.SetAttributeValue("payment_options", listOf(cty.StringVal(order.Payment)))
	search.SetAttributeValue("durations", listOf(cty.NumberIntVal(int64(order.TermSeconds()))))
	search.SetAttributeValue("currencies", listOf(cty.StringVal("USD")))
	for _, filter := range order.OfferingFilters(c.pool()) {
		block := appendSpaced(search, "filter")
		block.SetAttributeValue("name", cty.StringVal(filter.Name))
		block.SetAttributeValue("values", listOf(cty.StringVal(filter.Value)))
	}
}

func hclValue(value any) (cty.Value, error) {
	implied, err := gocty.ImpliedType(value)
	if err != nil {
		return cty.NilVal, err
	}
	return gocty.ToCtyValue(value, implied)
}
