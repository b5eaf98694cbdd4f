package quota

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// readRequests keeps those that a person filed. AWS remembers 90 days.
func (c *check) readRequests(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.ServiceQuotas, servicequotas.NewFromConfig)
	if err != nil {
		return err
	}
	requests := map[key][]types.RequestedServiceQuotaChange{}
	pages := servicequotas.NewListRequestedServiceQuotaChangeHistoryPaginator(client, &servicequotas.ListRequestedServiceQuotaChangeHistoryInput{MaxResults: new(int32(100))})
	err = survey.Each(ctx, pages, func(page *servicequotas.ListRequestedServiceQuotaChangeHistoryOutput) {
		for _, request := range page.RequestedQuotas {
			if request.RequestType != types.RequestTypeAutomaticManagement && request.Status != types.RequestStatusInvalidRequest {
				k := key{aws.ToString(request.ServiceCode), aws.ToString(request.QuotaCode)}
				requests[k] = append(requests[k], request)
			}
		}
	})
	if err == nil {
		c.requests = requests
	}
	return err
}

func (c *check) repeatedRequests(k key) {
	if requests := c.requests[k]; len(requests) > 1 {
		c.Add(survey.Finding{
			Kind: "repeated_requests", Resource: k.service + "/" + k.code,
			Message: fmt.Sprintf("%s: more was asked for %d times in 90 days.", aws.ToString(requests[0].QuotaName), len(requests)),
			Remedy:  "Find what keeps growing before asking again: something is not released, or the work belongs in more accounts or regions.",
			Verify:  survey.Command(c.region.Name, "service-quotas list-requested-service-quota-change-history-by-quota", "--service-code", k.service, "--quota-code", k.code),
		})
	}
}
