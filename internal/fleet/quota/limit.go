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

var (
	errNoSuchQuota = errors.New("there is no such quota")
	limitCommands  = map[string]string{"applied": "get-service-quota", "default": "get-aws-default-service-quota"}
)

// readLimit takes the default only where no value is applied. An applied 0 stands.
func (c *check) readLimit(ctx context.Context, s *Standing) (*types.ServiceQuota, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.ServiceQuotas, servicequotas.NewFromConfig)
	if err != nil {
		return nil, err
	}
	for _, source := range []string{"applied", "default"} {
		find := byCode
		if s.QuotaCode == "" {
			find = byName
		}
		quota, err := find(ctx, client, *s, source == "applied")
		switch {
		case awsconfig.Code(err) == "NoSuchResourceException", err == nil && quota == nil:
			continue
		case err != nil:
			return nil, err
		case quota.ErrorReason != nil || quota.Value == nil:
			return nil, fmt.Errorf("AWS gives no value for %s: %s", aws.ToString(quota.QuotaCode), aws.ToString(cmp.Or(quota.ErrorReason, &types.ErrorReason{}).ErrorMessage))
		}
		s.QuotaCode, s.QuotaName = aws.ToString(quota.QuotaCode), cmp.Or(s.QuotaName, aws.ToString(quota.QuotaName))
		s.Limit, s.LimitSource = quota.Value, source
		return quota, nil
	}
	return nil, fmt.Errorf("%w as %q of the service %s in %s: `%s` lists them", errNoSuchQuota, cmp.Or(s.QuotaCode, s.QuotaName), s.ServiceCode, c.region.Name,
		survey.Command(c.region.Name, "service-quotas list-aws-default-service-quotas", "--service-code", s.ServiceCode))
}

func byCode(ctx context.Context, client *servicequotas.Client, s Standing, applied bool) (*types.ServiceQuota, error) {
	if applied {
		reply, err := client.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &s.ServiceCode, QuotaCode: &s.QuotaCode})
		return cmp.Or(reply, &servicequotas.GetServiceQuotaOutput{}).Quota, err
	}
	reply, err := client.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &s.ServiceCode, QuotaCode: &s.QuotaCode})
	return cmp.Or(reply, &servicequotas.GetAWSDefaultServiceQuotaOutput{}).Quota, err
}

func byName(ctx context.Context, client *servicequotas.Client, s Standing, applied bool) (found *types.ServiceQuota, err error) {
	look := func(quotas []types.ServiceQuota) {
		for _, quota := range quotas {
			if strings.EqualFold(aws.ToString(quota.QuotaName), strings.TrimSpace(s.QuotaName)) {
				found = &quota
			}
		}
	}
	if applied {
		pages := servicequotas.NewListServiceQuotasPaginator(client, &servicequotas.ListServiceQuotasInput{ServiceCode: &s.ServiceCode, MaxResults: new(int32(100))})
		err = survey.Each(ctx, pages, func(page *servicequotas.ListServiceQuotasOutput) { look(page.Quotas) })
	} else {
		pages := servicequotas.NewListAWSDefaultServiceQuotasPaginator(client, &servicequotas.ListAWSDefaultServiceQuotasInput{ServiceCode: &s.ServiceCode, MaxResults: new(int32(100))})
		err = survey.Each(ctx, pages, func(page *servicequotas.ListAWSDefaultServiceQuotasOutput) { look(page.Quotas) })
	}
	return found, err
}
