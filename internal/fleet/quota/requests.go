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
	input := &servicequotas.ListRequestedServiceQuotaChangeHistoryInput{MaxResults: new(quotasPerPage)}
	pages := servicequotas.NewListRequestedServiceQuotaChangeHistoryPaginator(client, input)
	requests := map[quotaID][]types.RequestedServiceQuotaChange{}
	err = survey.EachPage(ctx, pages, func(page *servicequotas.ListRequestedServiceQuotaChangeHistoryOutput) {
		for _, request := range page.RequestedQuotas {
			automatic := request.RequestType == types.RequestTypeAutomaticManagement
			if automatic || request.Status == types.RequestStatusInvalidRequest {
				continue
			}
			id := quotaID{service: aws.ToString(request.ServiceCode), code: aws.ToString(request.QuotaCode)}
			requests[id] = append(requests[id], request)
		}
	})
	if err != nil {
		return err
	}
	c.requests = requests
	return nil
}

func (c *check) findRepeatedRequests(id quotaID) {
	requests := c.requests[id]
	if len(requests) < 2 {
		return
	}
	name := aws.ToString(requests[0].QuotaName)
	c.Add(survey.Finding{
		Kind:     "repeated_requests",
		Resource: id.String(),
		Message:  fmt.Sprintf("%s: more was asked for %d times in 90 days.", name, len(requests)),
		Remedy: "Find what keeps growing before asking again: " +
			"something is not released, or the work belongs in more accounts or regions.",
		Verify: c.command("list-requested-service-quota-change-history-by-quota", id),
	})
}
