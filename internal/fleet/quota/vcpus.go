package quota

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/instancetype"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// families are the series under each quota of on-demand vCPUs.
var families = map[string][]string{
	"L-417A185B": {"p"}, "L-DB2E81BA": {"g", "vt"}, "L-2C3B7624": {"trn"}, "L-1945791B": {"inf"}, "L-6E869C2A": {"dl"}, "L-74FC7D96": {"f"},
	"L-7295265B": {"x"}, "L-F7808C92": {"hpc"}, "L-43DA4232": {"u"}, "L-1216C47A": {"a", "c", "d", "h", "i", "m", "r", "t", "z"},
}

func codeFor(instanceType string) string {
	for code, series := range families {
		if slices.Contains(series, catalog.Series(instanceType)) {
			return code
		}
	}
	return ""
}

var usingQuota = []reservation.State{reservation.Assessing, reservation.Scheduled, reservation.Pending, reservation.Active, reservation.Delayed}

// slots are instances that count against a quota, and how many of them are reserved but not running.
type slots struct{ all, idle int }

// slotsByType counts a reservation whole against its owner, whoever runs in it, and an instance only if it is in none.
func (c *check) slotsByType() (map[string]slots, error) {
	listing, listErr := c.region.Reservations()
	instances, instancesErr := c.region.Instances()
	byType := map[string]slots{}
	for _, r := range listing.All {
		if r.Owner == c.region.Account && r.Kind != reservation.Block && slices.Contains(usingQuota, r.State) {
			sofar := byType[r.InstanceType]
			byType[r.InstanceType] = slots{sofar.all + r.Size(), sofar.idle + r.Size() - (r.Total - r.Available)}
		}
	}
	for _, i := range instances {
		if i.Lifecycle == "" && i.ReservationID == "" && i.Tenancy != "host" {
			byType[i.Type] = slots{byType[i.Type].all + 1, byType[i.Type].idle}
		}
	}
	return byType, cmp.Or(listErr, instancesErr)
}

func (c *check) countVCPUs(ctx context.Context, s *Standing) error {
	byType, err := c.slotsByType()
	if err != nil {
		return err
	}
	used, idle := 0, 0
	for instanceType, count := range byType {
		if codeFor(instanceType) != s.QuotaCode {
			continue
		}
		size, err := c.vcpusOf(ctx, instanceType)
		if err != nil {
			return err
		}
		used, idle = used+count.all*size, idle+count.idle*size
	}
	s.Used, s.IdleReserved = new(float64(used)), new(float64(idle))
	return nil
}

func (c *check) vcpusOf(ctx context.Context, instanceType string) (int, error) {
	if c.vcpus[instanceType] == 0 {
		shape, err := instancetype.Shape(ctx, c.region.Access, c.region.Name, instanceType)
		if err != nil {
			return 0, err
		}
		c.vcpus[instanceType] = shape.VCPUs
	}
	return c.vcpus[instanceType], nil
}

func (c *check) familiesInUse() (specs []Spec) {
	byType, err := c.slotsByType()
	c.Missed("use", err)
	for _, instanceType := range slices.Sorted(maps.Keys(byType)) {
		if code := codeFor(instanceType); code != "" {
			specs = append(specs, Spec{ServiceCode: "ec2", QuotaCode: code})
		}
	}
	return specs
}
