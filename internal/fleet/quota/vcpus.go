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

// vcpuQuotas are the instance series under each quota of on-demand vCPUs.
var vcpuQuotas = map[string][]string{
	"L-417A185B": {"p"},
	"L-DB2E81BA": {"g", "vt"},
	"L-2C3B7624": {"trn"},
	"L-1945791B": {"inf"},
	"L-6E869C2A": {"dl"},
	"L-74FC7D96": {"f"},
	"L-7295265B": {"x"},
	"L-F7808C92": {"hpc"},
	"L-43DA4232": {"u"},
	"L-1216C47A": {"a", "c", "d", "h", "i", "m", "r", "t", "z"},
}

// vcpuQuotaOf is the quota's code, or empty.
func vcpuQuotaOf(instanceType string) string {
	for code, series := range vcpuQuotas {
		if slices.Contains(series, catalog.Series(instanceType)) {
			return code
		}
	}
	return ""
}

var statesUsingQuota = []reservation.State{
	reservation.Assessing, reservation.Scheduled, reservation.Pending, reservation.Active, reservation.Delayed,
}

// slots are instances that count against a quota, and how many of them are reserved but not running.
type slots struct{ all, idle int }

// slotsByType counts a reservation whole against its owner, whoever runs in it, and an instance only if it is in none.
// With an error, it returns what could be read.
func (c *check) slotsByType() (map[string]slots, error) {
	byType := map[string]slots{}
	add := func(instanceType string, all, idle int) {
		sum := byType[instanceType]
		byType[instanceType] = slots{all: sum.all + all, idle: sum.idle + idle}
	}
	listing, listErr := c.region.Reservations()
	for _, r := range listing.All {
		usesQuota := r.Kind != reservation.Block && slices.Contains(statesUsingQuota, r.State)
		if usesQuota && r.Owner == c.region.Account {
			running := r.Total - r.Available
			add(r.InstanceType, r.Size(), r.Size()-running)
		}
	}
	instances, instancesErr := c.region.Instances()
	for _, instance := range instances {
		onDemand := instance.Lifecycle == "" && instance.Tenancy != "host"
		if onDemand && instance.ReservationID == "" {
			add(instance.Type, 1, 0)
		}
	}
	return byType, cmp.Or(listErr, instancesErr)
}

func (c *check) countVCPUs(ctx context.Context, f *Figures) error {
	byType, err := c.slotsByType()
	if err != nil {
		return err
	}
	used, idle := 0, 0
	for instanceType, count := range byType {
		if vcpuQuotaOf(instanceType) != f.QuotaCode {
			continue
		}
		vcpus, err := c.vcpusOf(ctx, instanceType)
		if err != nil {
			return err
		}
		used += count.all * vcpus
		idle += count.idle * vcpus
	}
	f.Used = new(float64(used))
	f.IdleReserved = new(float64(idle))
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

func (c *check) vcpuQuotasInUse() []Spec {
	byType, err := c.slotsByType()
	c.GapOnError("use", err)
	var specs []Spec
	for _, instanceType := range slices.Sorted(maps.Keys(byType)) {
		code := vcpuQuotaOf(instanceType)
		if code != "" {
			specs = append(specs, Spec{QuotaCode: code})
		}
	}
	return specs
}
