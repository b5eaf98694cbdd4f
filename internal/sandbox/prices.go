package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The prices are made up: 30 cents a vCPU-hour on demand, but for two families.

var pricingService = jsonService(map[string]func(*Sandbox, *call) error{"GetProducts": jsonAction(getProducts)})

func onDemandRate(instanceType string) float64 {
	family, _, _ := strings.Cut(instanceType, ".")
	return cmp.Or(map[string]float64{"m4": 0.35, "m7g": 0.25}[family], 0.3) * float64(vcpus(instanceType))
}

func volumeProducts(volumeType string) (products []string) {
	type price struct {
		unit string
		rate float64
	}
	for _, p := range map[string][]price{
		"gp2": {{"GB-Mo", 0.1}}, "st1": {{"GB-Mo", 0.05}}, "gp3": {{"GB-Mo", 0.08}, {"IOPS-Mo", 0.005}, {"GiBps-mo", 40.96}},
		"io1": {{"GB-Mo", 0.125}, {"IOPS-Mo", 0.065}}, "io2": {{"GB-month", 0.125}, {"IOPS-Mo", 0.065}, {"IOPS-Mo", 0.046}},
	}[volumeType] {
		products = append(products, fmt.Sprintf(`{"product": {"attributes": {"volumeApiName": %q}},
"terms": {"OnDemand": {"a": {"priceDimensions": {"a": {"unit": %q, "pricePerUnit": {"USD": "%f"}}}}}}}`, volumeType, p.unit, p.rate))
	}
	return products
}

// ListProducts replaces the made-up Price List with products in its JSON form. An attribute that a product lacks matches any filter.
func (s *Sandbox) ListProducts(products ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.products = products
}

// madeUpProducts puts the twins first, so that a client which takes the first product is wrong.
func madeUpProducts(instanceType string) (products []string) {
	rate := onDemandRate(instanceType)
	for _, twin := range []struct {
		market, status, operation string
		rate                      float64
	}{{"CapacityBlock", "Used", "RunInstances:CB", 0}, {"OnDemand", "UnusedCapacityReservation", "RunInstances", rate}, {"OnDemand", "Used", "RunInstances", rate}} {
		products = append(products, fmt.Sprintf(`{"product": {"sku": "%[1]s%[2]s", "productFamily": "Compute Instance", "attributes":
  {"instanceType": %[3]q, "marketoption": %[1]q, "capacitystatus": %[2]q, "operation": %[4]q, "usagetype": "BoxUsage:%[3]s"}},
"terms": {"OnDemand": {"a": {"priceDimensions": {"a": {"unit": "Hrs", "pricePerUnit": {"USD": "%[5]f"}}}}},
  "Reserved": {"b": {"termAttributes": {"LeaseContractLength": "1yr", "OfferingClass": "standard", "PurchaseOption": "All Upfront"},
    "priceDimensions": {"a": {"unit": "Hrs", "pricePerUnit": {"USD": "0"}}, "b": {"unit": "Quantity", "pricePerUnit": {"USD": "%[6]f"}}}}}}}`,
			twin.market, twin.status, instanceType, twin.operation, twin.rate, twin.rate*0.6*8760))
	}
	return products
}

type productsRequest struct {
	Filters   []struct{ Field, Value string }
	NextToken string
}

type productsReply struct {
	PriceList []string
	NextToken string `json:",omitempty"`
}

func getProducts(s *Sandbox, _ *call, in productsRequest) (reply productsReply, err error) {
	products := slices.Clone(s.products)
	for _, filter := range in.Filters {
		if filter.Field == "instanceType" && s.products == nil && vcpus(filter.Value) > 0 {
			products = madeUpProducts(filter.Value)
		}
		if filter.Field == "volumeApiName" && s.products == nil {
			products = volumeProducts(filter.Value)
		}
	}
	products = slices.DeleteFunc(products, func(text string) bool {
		var listed struct {
			Product struct{ Attributes map[string]string }
		}
		return json.Unmarshal([]byte(text), &listed) != nil || slices.ContainsFunc(in.Filters, func(filter struct{ Field, Value string }) bool {
			value, has := listed.Product.Attributes[filter.Field]
			return has && value != filter.Value
		})
	})
	reply.PriceList, reply.NextToken, err = page(s, products, in.NextToken, 100)
	return reply, err
}

type planRatesRequest struct {
	UsageTypes []string
	NextToken  string
}

type planRateJSON struct {
	Rate      string `json:"rate"`
	UsageType string `json:"usageType"`
	Operation string `json:"operation"`
	Plan      struct {
		Seconds int    `json:"durationSeconds"`
		Payment string `json:"paymentOption"`
		Type    string `json:"planType"`
	} `json:"savingsPlanOffering"`
}

type planRatesReply struct {
	Results []planRateJSON `json:"searchResults"`
	Next    string         `json:"nextToken,omitempty"`
}

func describePlanRates(s *Sandbox, _ *call, in planRatesRequest) (reply planRatesReply, err error) {
	var rates []planRateJSON
	for _, usageType := range in.UsageTypes {
		_, instanceType, _ := strings.Cut(usageType, ":")
		for _, plan := range []struct {
			kind, usage string
			years       int
			share       float64
		}{{"Compute", "UnusedBox:" + instanceType, 1, 0.1}, {"Compute", usageType, 1, 0.8}, {"Compute", usageType, 3, 0.6}, {"EC2Instance", usageType, 1, 0.65}} {
			rate := planRateJSON{Rate: dollars(onDemandRate(instanceType) * plan.share), UsageType: plan.usage, Operation: "RunInstances"}
			rate.Plan.Seconds, rate.Plan.Payment, rate.Plan.Type = plan.years*365*86400, "No Upfront", plan.kind
			rates = append(rates, rate)
		}
	}
	reply.Results, reply.Next, err = page(s, rates, in.NextToken, 1000)
	return reply, err
}
