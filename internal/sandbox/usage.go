package sandbox

import (
	"maps"
	"slices"
)

func getUsage(s *Sandbox, c *call) error {
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	type usageXML struct {
		Account string `xml:"accountId"`
		Used    int    `xml:"usedInstanceCount"`
	}
	used := map[string]int{}
	for _, i := range r.instances {
		used[i.owner]++
	}
	var usages []usageXML
	for _, account := range slices.Sorted(maps.Keys(used)) {
		usages = append(usages, usageXML{account, used[account]})
	}
	usages, next, err := queryPage(s, c, usages)
	if err != nil {
		return err
	}
	shown := s.render(c, &r.facts)
	return replyXML(c, struct {
		ID        string     `xml:"capacityReservationId"`
		Type      string     `xml:"instanceType"`
		State     string     `xml:"state"`
		Total     int        `xml:"totalInstanceCount"`
		Available int        `xml:"availableInstanceCount"`
		Usages    []usageXML `xml:"instanceUsageSet>item"`
		Next      string     `xml:"nextToken,omitempty"`
	}{r.id, r.instanceType, r.state, shown.Total, shown.Available, usages, next})
}
