// Package quota measures the headroom under a service quota.
package quota

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// nearLimit is the share of a limit from which headroom is low.
const nearLimit = 0.8

// Figures are a quota's limit and use. One that could not be read is nil.
type Figures struct {
	ServiceCode string `json:"service_code"`
	QuotaCode   string `json:"quota_code"`
	QuotaName   string `json:"quota_name"`
	// Series is empty but for a quota of on-demand vCPUs.
	Series []string `json:"series"`
	Limit  *float64 `json:"limit"`
	// LimitSource is applied or default.
	LimitSource       string   `json:"limit_source"`
	Used              *float64 `json:"used"`
	IdleReserved      *float64 `json:"idle_reserved"`
	Headroom          *float64 `json:"headroom"`
	HeadroomInstances *int64   `json:"headroom_instances"`
	IncreaseRequests  *int     `json:"increase_requests"`
}

func (f *Figures) id() quotaID { return quotaID{service: f.ServiceCode, code: f.QuotaCode} }

// Report is one quota, with what was found of it.
type Report struct {
	survey.Outcome
	Figures
}

// Overview is the quotas that an account uses in a region.
type Overview struct {
	survey.Outcome
	Quotas []Figures `json:"quotas"`
}

type check struct {
	survey.Outcome
	region *survey.Region
	// requests is nil if the history could not be read.
	requests map[quotaID][]types.RequestedServiceQuotaChange
	// vcpus is the size of each instance type that has been looked up.
	vcpus map[string]int
}

func newCheck(ctx context.Context, region *survey.Region) *check {
	c := &check{Outcome: region.NewOutcome(), region: region, vcpus: map[string]int{}}
	c.GapOnError("increase requests", c.readRequests(ctx))
	return c
}

// Check fails only for a quota that does not exist. What it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) (Report, error) {
	c := newCheck(ctx, region)
	figures, err := c.measure(ctx, spec)
	if err != nil {
		return Report{}, err
	}
	c.findRepeatedRequests(figures.id())
	if spec.ModelID != "" {
		c.GapOnError("Bedrock throttling", c.findThrottling(ctx, spec.ModelID))
	}
	c.Finish()
	return Report{Outcome: c.Outcome, Figures: figures}, nil
}

// CheckAll measures the vCPU quotas in use and some others, and looks at every request and Bedrock profile.
func CheckAll(ctx context.Context, region *survey.Region, others []Spec) Overview {
	c := newCheck(ctx, region)
	quotas := []Figures{}
	measured := map[quotaID]bool{}
	for _, spec := range slices.Concat(others, c.vcpuQuotasInUse()) {
		if measured[spec.id()] {
			continue
		}
		measured[spec.id()] = true
		figures, err := c.measure(ctx, spec)
		c.GapOnError("limit", err)
		if err == nil {
			quotas = append(quotas, figures)
		}
	}
	for id := range c.requests {
		c.findRepeatedRequests(id)
	}
	c.GapOnError("Bedrock throttling", c.findAllThrottling(ctx))
	c.Finish()
	return Overview{Outcome: c.Outcome, Quotas: quotas}
}

// measure fails only for a quota that does not exist.
func (c *check) measure(ctx context.Context, spec Spec) (Figures, error) {
	f := Figures{ServiceCode: spec.service(), QuotaCode: spec.QuotaCode, QuotaName: spec.QuotaName, Series: []string{}}
	if spec.InstanceType != "" {
		f.QuotaCode = vcpuQuotaOf(spec.InstanceType)
		if !f.id().countsVCPUs() {
			return Figures{}, fmt.Errorf(
				"%s has no quota of on-demand vCPUs in the service %s: give a quota_code instead",
				spec.InstanceType, f.ServiceCode)
		}
	}
	quota, limitErr := c.readLimit(ctx, &f)
	if errors.Is(limitErr, errNoSuchQuota) {
		return Figures{}, limitErr
	}
	c.GapOnError("limit", limitErr)

	if f.id().countsVCPUs() {
		f.Series = vcpuQuotas[f.QuotaCode]
		c.GapOnError("use", c.countVCPUs(ctx, &f))
	} else if limitErr == nil {
		c.GapOnError("use", c.readUse(ctx, &f, quota, spec.ModelID))
	}
	if c.requests != nil {
		f.IncreaseRequests = new(len(c.requests[f.id()]))
	}
	if f.Limit != nil && f.Used != nil {
		c.GapOnError("use", c.addHeadroom(ctx, &f, spec.InstanceType))
		c.findLowHeadroom(f)
	}
	return f, nil
}

func (c *check) addHeadroom(ctx context.Context, f *Figures, instanceType string) error {
	headroom := decimal.Round(*f.Limit - *f.Used)
	f.Headroom = &headroom
	if instanceType == "" {
		return nil
	}
	vcpus, err := c.vcpusOf(ctx, instanceType)
	if err != nil {
		return err
	}
	f.HeadroomInstances = new(decimal.Floor(max(0, headroom) / float64(vcpus)))
	return nil
}

func (c *check) findLowHeadroom(f Figures) {
	used, limit, idle := *f.Used, *f.Limit, aws.ToFloat64(f.IdleReserved)
	if used < nearLimit*limit {
		return
	}
	remedy := "Ask for more in Service Quotas before it is needed."
	if idle > 0 {
		remedy = fmt.Sprintf("Reservations that are idle or not yet delivered hold %s of it. "+
			"Use or release those before asking for more.", number(idle))
	}
	c.Add(survey.Finding{
		Kind:     "low_headroom",
		Resource: f.id().String(),
		Message:  fmt.Sprintf("%s: %s of %s is in use.", f.QuotaName, number(used), number(limit)),
		Remedy:   remedy,
		Verify:   c.command(limitCommands[f.LimitSource], f.id()),
	})
}

func (c *check) command(operation string, id quotaID) string {
	return survey.Command(c.region.Name, "service-quotas "+operation,
		"--service-code", id.service, "--quota-code", id.code)
}

func number(value float64) string { return fmt.Sprintf("%.10g", decimal.Round(value)) }
