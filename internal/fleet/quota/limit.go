package quota

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// The values of Figures.LimitSource.
const (
	appliedLimit = "applied"
	defaultLimit = "default"
)

const quotasPerPage int32 = 100

var (
	errNoSuchQuota = errors.New("there is no such quota")
	limitCommands  = map[string]string{appliedLimit: "get-service-quota", defaultLimit: "get-aws-default-service-quota"}
)

// readLimit takes the default only where no value is applied. An applied 0 stands.
func (c *check) readLimit(ctx context.Context, f *Figures) (*types.ServiceQuota, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.ServiceQuotas, servicequotas.NewFromConfig)
	if err != nil {
		return nil, err
	}
	find := findByCode
	if f.QuotaCode == "" {
		find = findByName
	}
	for _, source := range []string{appliedLimit, defaultLimit} {
		quota, err := find(ctx, client, f, source)
		if err != nil && awsconfig.Code(err) != "NoSuchResourceException" {
			return nil, err
		}
		if err == nil && quota != nil {
			return quota, f.setLimit(quota, source)
		}
	}
	list := survey.Command(c.region.Name, "service-quotas list-aws-default-service-quotas",
		"--service-code", f.ServiceCode)
	return nil, fmt.Errorf("%w as %q of the service %s in %s: `%s` lists them",
		errNoSuchQuota, cmp.Or(f.QuotaCode, f.QuotaName), f.ServiceCode, c.region.Name, list)
}

func (f *Figures) setLimit(quota *types.ServiceQuota, source string) error {
	if quota.ErrorReason != nil || quota.Value == nil {
		reason := cmp.Or(quota.ErrorReason, &types.ErrorReason{})
		return fmt.Errorf("AWS gives no value for %s: %s",
			aws.ToString(quota.QuotaCode), aws.ToString(reason.ErrorMessage))
	}
	f.QuotaCode = aws.ToString(quota.QuotaCode)
	f.QuotaName = cmp.Or(f.QuotaName, aws.ToString(quota.QuotaName))
	f.Limit = quota.Value
	f.LimitSource = source
	return nil
}

func findByCode(
	ctx context.Context, client *servicequotas.Client, f *Figures, source string,
) (*types.ServiceQuota, error) {
	if source == appliedLimit {
		input := &servicequotas.GetServiceQuotaInput{ServiceCode: &f.ServiceCode, QuotaCode: &f.QuotaCode}
		reply, err := client.GetServiceQuota(ctx, input)
		if err != nil {
			return nil, err
		}
		return reply.Quota, nil
	}
	input := &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &f.ServiceCode, QuotaCode: &f.QuotaCode}
	reply, err := client.GetAWSDefaultServiceQuota(ctx, input)
	if err != nil {
		return nil, err
	}
	return reply.Quota, nil
}

// findByName is nil if no quota has the name.
func findByName(
	ctx context.Context, client *servicequotas.Client, f *Figures, source string,
) (found *types.ServiceQuota, err error) {
	look := func(quotas []types.ServiceQuota) {
		for _, quota := range quotas {
			if strings.EqualFold(aws.ToString(quota.QuotaName), strings.TrimSpace(f.QuotaName)) {
				found = &quota
			}
		}
	}
	if source == appliedLimit {
		input := &servicequotas.ListServiceQuotasInput{ServiceCode: &f.ServiceCode, MaxResults: new(quotasPerPage)}
		pages := servicequotas.NewListServiceQuotasPaginator(client, input)
		err = survey.EachPage(ctx, pages, func(page *servicequotas.ListServiceQuotasOutput) { look(page.Quotas) })
		return found, err
	}
	input := &servicequotas.ListAWSDefaultServiceQuotasInput{
		ServiceCode: &f.ServiceCode,
		MaxResults:  new(quotasPerPage),
	}
	pages := servicequotas.NewListAWSDefaultServiceQuotasPaginator(client, input)
	err = survey.EachPage(ctx, pages, func(page *servicequotas.ListAWSDefaultServiceQuotasOutput) { look(page.Quotas) })
	return found, err
}
