package measure

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/athena"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/capacitymanager"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/cloudwatch"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Source is somewhere that usage is recorded.
type Source interface {
	// Kind is the name of the source's argument, such as file.
	Kind() string
	// Name tells a reviewer which file or server it is. It holds no secret.
	Name() string
	// NeedsRegion reports whether it cannot be read without the pool's region.
	NeedsRegion() bool
	// Read returns the pool's demand. It may return more hours than the window has.
	Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error)
}

// Choice is the sources that a user can name, each under its Kind. Exactly one is set.
type Choice struct {
	File            *file.Spec            `json:"file"`
	Prometheus      *prometheus.Spec      `json:"prometheus"`
	CloudWatch      *cloudwatch.Spec      `json:"cloudwatch"`
	CapacityManager *capacitymanager.Spec `json:"capacity_manager"`
	Athena          *athena.Spec          `json:"athena"`
}

// Source returns the one that is set.
func (c Choice) Source() (Source, error) {
	chosen := slices.Concat(
		ifSet(c.File),
		ifSet(c.Prometheus),
		ifSet(c.CloudWatch),
		ifSet(c.CapacityManager),
		ifSet(c.Athena),
	)
	if len(chosen) != 1 {
		return nil, errors.New("name exactly one source of usage")
	}
	return chosen[0], nil
}

func ifSet[Spec Source](spec *Spec) []Source {
	if spec == nil {
		return nil
	}
	return []Source{*spec}
}
