package sandbox

import (
	"cmp"
	"maps"
	"time"
)

// ReservedInstances is one purchase of standard Reserved Instances for Linux.
type ReservedInstances struct {
	Account, Region, InstanceType string
	// Zone is the number in the zone's ID, from 1 to 6. With 0 they are regional, and reserve no capacity.
	Zone  int
	Count int
	// Hourly and Upfront are dollars for each instance.
	Hourly, Upfront float64
	// Start is now by default, and Years is 1.
	Start time.Time
	Years int
	Tags  map[string]string

	id string
}

// AddReservedInstances returns their ID. They are queued before their start, and retired after their term.
func (s *Sandbox) AddReservedInstances(bought ReservedInstances) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addReservedInstances(bought)
}

func (s *Sandbox) addReservedInstances(bought ReservedInstances) string {
	bought.id = s.newUUID()
	bought.Start = cmp.Or(bought.Start, s.now())
	bought.Years = cmp.Or(bought.Years, 1)
	bought.Tags = maps.Clone(bought.Tags)
	owned := s.estateOf(bought.Account, bought.Region)
	owned.reservedInstances = append(owned.reservedInstances, bought)
	return bought.id
}

type reservedInstancesXML struct {
	ID           string      `xml:"reservedInstancesId"`
	InstanceType string      `xml:"instanceType"`
	Count        int         `xml:"instanceCount"`
	Scope        string      `xml:"scope"`
	Zone         string      `xml:"availabilityZone,omitempty"`
	ZoneID       string      `xml:"availabilityZoneId,omitempty"`
	State        string      `xml:"state"`
	Start        string      `xml:"start"`
	End          string      `xml:"end"`
	Seconds      int64       `xml:"duration"`
	Product      string      `xml:"productDescription"`
	Tenancy      string      `xml:"instanceTenancy"`
	Class        string      `xml:"offeringClass"`
	Payment      string      `xml:"offeringType"`
	Currency     string      `xml:"currencyCode"`
	Upfront      string      `xml:"fixedPrice"`
	UsagePrice   string      `xml:"usagePrice"`
	Recurring    []chargeXML `xml:"recurringCharges>item"`
	Tags         []tagXML    `xml:"tagSet>item"`
}

type chargeXML struct {
	Amount    string `xml:"amount"`
	Frequency string `xml:"frequency"`
}

func (r ReservedInstances) render(now time.Time) reservedInstancesXML {
	term := time.Duration(r.Years) * year
	end := r.Start.Add(term)
	x := reservedInstancesXML{
		ID: r.id, InstanceType: r.InstanceType, Count: r.Count, Scope: "Region",
		State: termState(r.Start, end, now), Start: stamp(r.Start), End: stamp(end), Seconds: int64(term.Seconds()),
		Product: "Linux/UNIX", Tenancy: "default", Class: "standard", Payment: paymentOption(r.Upfront, r.Hourly),
		Currency: "USD", Upfront: dollars(r.Upfront), UsagePrice: dollars(0),
		Recurring: []chargeXML{{Amount: dollars(r.Hourly), Frequency: "Hourly"}}, Tags: tagsXML(r.Tags),
	}
	if r.Zone != 0 {
		x.Scope = "Availability Zone"
		x.Zone, x.ZoneID = zone(r.Zone).name(r.Region, r.Account), zone(r.Zone).id(r.Region)
	}
	return x
}

// describeReservedInstances has no pages.
func describeReservedInstances(s *Sandbox, c *call) error {
	wanted := c.filters(
		"availability-zone", "availability-zone-id", "instance-type", "reserved-instances-id", "scope", "state")
	if c.malformed != nil {
		return c.malformed
	}
	var listed []reservedInstancesXML
	for _, bought := range s.estateOf(c.Account, c.Region).reservedInstances {
		x := bought.render(c.now)
		fields := map[string]string{
			"availability-zone": x.Zone, "availability-zone-id": x.ZoneID, "instance-type": x.InstanceType,
			"reserved-instances-id": x.ID, "scope": x.Scope, "state": x.State,
		}
		if allows(c.list("ReservedInstancesId"), x.ID) && wanted.match(fields, bought.Tags) {
			listed = append(listed, x)
		}
	}
	return replyXML(c, struct {
		Listed []reservedInstancesXML `xml:"reservedInstancesSet>item"`
	}{listed})
}
