// Package quota measures the headroom under a service quota.
package quota

import (
	"cmp"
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

// Spec names a quota by one of InstanceType, QuotaCode and QuotaName.
type Spec struct {
	Region       string `json:"region"`
	InstanceType string `json:"instance_type"`
	ServiceCode  string `json:"service_code"`
	QuotaCode    string `json:"quota_code"`
	QuotaName    string `json:"quota_name"`
	// ModelID is the Bedrock model or inference profile that draws on the quota.
	ModelID string `json:"model_id"`
}

// Standing is a quota's limit and use. A figure that could not be read is nil.
type Standing struct {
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

// Report is one quota, with what was found of it.
type Report struct {
	survey.Outcome
	Standing
}

// Overview is the quotas that an account uses in a region.
type Overview struct {
	survey.Outcome
	Quotas []Standing `json:"quotas"`
}

type check struct {
	*survey.Outcome
	region *survey.Region
	// requests is nil if the history could not be read.
	requests map[key][]types.RequestedServiceQuotaChange
	vcpus    map[string]int
}

type key struct{ service, code string }

func begin(ctx context.Context, region *survey.Region, outcome *survey.Outcome) *check {
	*outcome = region.Begin()
	c := &check{Outcome: outcome, region: region, vcpus: map[string]int{}}
	c.Missed("increase requests", c.readRequests(ctx))
	return c
}

// Check fails only for a quota that does not exist. What it cannot read is a gap.
func Check(ctx context.Context, region *survey.Region, spec Spec) (report Report, err error) {
	c := begin(ctx, region, &report.Outcome)
	if report.Standing, err = c.measure(ctx, spec); err != nil {
		return report, err
	}
	c.repeatedRequests(key{report.ServiceCode, report.QuotaCode})
	if spec.ModelID != "" {
		c.Missed("Bedrock throttling", c.throttledProfile(ctx, spec.ModelID))
	}
	report.Close()
	return report, nil
}

// Survey measures the vCPU quotas in use and some others, and looks at every request and Bedrock profile.
func Survey(ctx context.Context, region *survey.Region, others []Spec) (overview Overview) {
	c := begin(ctx, region, &overview.Outcome)
	overview.Quotas = []Standing{}
	measured := map[key]bool{}
	for _, spec := range slices.Concat(others, c.familiesInUse()) {
		if k := (key{cmp.Or(spec.ServiceCode, "ec2"), cmp.Or(spec.QuotaCode, codeFor(spec.InstanceType), spec.InstanceType)}); !measured[k] {
			measured[k] = true
			if standing, err := c.measure(ctx, spec); !c.Missed("limit", err) {
				overview.Quotas = append(overview.Quotas, standing)
			}
		}
	}
	for k := range c.requests {
		c.repeatedRequests(k)
	}
	c.Missed("Bedrock throttling", c.throttledProfiles(ctx))
	overview.Close()
	return overview
}

func (c *check) measure(ctx context.Context, spec Spec) (s Standing, err error) {
	s = Standing{ServiceCode: cmp.Or(spec.ServiceCode, "ec2"), QuotaCode: spec.QuotaCode, QuotaName: spec.QuotaName, Series: []string{}}
	if spec.InstanceType != "" {
		if s.QuotaCode = codeFor(spec.InstanceType); s.QuotaCode == "" || s.ServiceCode != "ec2" {
			return s, fmt.Errorf("%s has no quota of on-demand vCPUs in the service %s: give a quota_code instead", spec.InstanceType, s.ServiceCode)
		}
	}
	quota, err := c.readLimit(ctx, &s)
	if errors.Is(err, errNoSuchQuota) {
		return s, err
	}
	known := !c.Missed("limit", err)
	if series, isFamily := families[s.QuotaCode]; isFamily && s.ServiceCode == "ec2" {
		s.Series = series
		c.Missed("use", c.countVCPUs(ctx, &s))
	} else if known {
		c.Missed("use", c.readUse(ctx, &s, quota, spec.ModelID))
	}
	if c.requests != nil {
		s.IncreaseRequests = new(len(c.requests[key{s.ServiceCode, s.QuotaCode}]))
	}
	if s.Limit != nil && s.Used != nil {
		c.judge(ctx, &s, spec.InstanceType)
	}
	return s, nil
}

func (c *check) judge(ctx context.Context, s *Standing, instanceType string) {
	s.Headroom = new(decimal.Round(*s.Limit - *s.Used))
	if instanceType != "" {
		if size, err := c.vcpusOf(ctx, instanceType); !c.Missed("use", err) {
			s.HeadroomInstances = new(decimal.Floor(max(0, *s.Headroom) / float64(size)))
		}
	}
	if *s.Used < nearLimit**s.Limit {
		return
	}
	remedy := "Ask for more in Service Quotas before it is needed."
	if idle := aws.ToFloat64(s.IdleReserved); idle > 0 {
		remedy = fmt.Sprintf("Reservations that are idle or not yet delivered hold %s of it. Use or release those before asking for more.", figure(idle))
	}
	c.Add(survey.Finding{
		Kind: "low_headroom", Resource: s.ServiceCode + "/" + s.QuotaCode, Remedy: remedy,
		Message: fmt.Sprintf("%s: %s of %s is in use.", s.QuotaName, figure(*s.Used), figure(*s.Limit)),
		Verify:  survey.Command(c.region.Name, "service-quotas "+limitCommands[s.LimitSource], "--service-code", s.ServiceCode, "--quota-code", s.QuotaCode),
	})
}

func figure(value float64) string { return fmt.Sprintf("%.10g", decimal.Round(value)) }
