package measure

import (
	"errors"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

// Choice is the sources that a user can name. Exactly one is set.
type Choice struct {
	File            *file.Spec            `json:"file"`
	Prometheus      *prometheus.Spec      `json:"prometheus"`
	CloudWatch      *cloudwatch.Spec      `json:"cloudwatch"`
	CapacityManager *capacitymanager.Spec `json:"capacity_manager"`
	Athena          *athena.Spec          `json:"athena"`
}

func (c Choice) source() (Source, error) {
	var chosen []Source
	for _, option := range []struct {
		set    bool
		source Source
	}{{c.File != nil, c.File}, {c.Prometheus != nil, c.Prometheus}, {c.CloudWatch != nil, c.CloudWatch}, {c.CapacityManager != nil, c.CapacityManager}, {c.Athena != nil, c.Athena}} {
		if option.set {
			chosen = append(chosen, option.source)
		}
	}
	if len(chosen) != 1 {
		return nil, errors.New("name exactly one source: a file, prometheus, cloudwatch, capacity_manager or athena")
	}
	return chosen[0], nil
}
