package sandbox

import (
	"slices"

	"github.com/aws/smithy-go/encoding/cbor"
)

var (
	hubService = jsonService(map[string]func(*Sandbox, *call) error{
		"ListEnrollmentStatuses": jsonAction(listEnrolment), "ListRecommendations": jsonAction(listHubAdvice),
	})
	optimizerService = cborService(map[string]func(*Sandbox, *call) error{
		"GetEC2InstanceRecommendations": optimizerAdvice("instanceRecommendations", "Rightsize"), "GetIdleRecommendations": optimizerAdvice("idleRecommendations", "Delete"),
	})
)

// advice is a recommendation, in the Hub's form.
type advice struct {
	ID       string  `json:"recommendationId"`
	ARN      string  `json:"resourceArn"`
	Action   string  `json:"actionType"`
	Type     string  `json:"currentResourceType"`
	From     string  `json:"currentResourceSummary"`
	To       string  `json:"recommendedResourceSummary,omitempty"`
	Saving   float64 `json:"estimatedMonthlySavings"`
	Currency string  `json:"currencyCode"`

	inHub, inOptimizer bool
}

type hubQuery struct {
	Filter    struct{ Regions, ActionTypes []string }
	NextToken string
}

type hubReply[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"nextToken,omitempty"`
}

func listEnrolment(s *Sandbox, c *call, _ hubQuery) (reply hubReply[map[string]string], err error) {
	if !s.behavior.NotEnrolled {
		reply.Items = append(reply.Items, map[string]string{"accountId": c.Account, "status": "Active"})
	}
	return reply, nil
}

func listHubAdvice(s *Sandbox, c *call, in hubQuery) (reply hubReply[advice], err error) {
	var listed []advice
	for _, region := range in.Filter.Regions {
		for _, a := range s.estateOf(c.Account, region).advice {
			if a.inHub && (len(in.Filter.ActionTypes) == 0 || slices.Contains(in.Filter.ActionTypes, a.Action)) {
				listed = append(listed, a)
			}
		}
	}
	reply.Items, reply.Next, err = page(s, listed, in.NextToken, 1000)
	return reply, err
}

func optimizerAdvice(key, action string) func(*Sandbox, *call) error {
	return func(s *Sandbox, c *call) error {
		if s.behavior.NotEnrolled {
			return invalid("OptInRequiredException", "The account is not opted in to Compute Optimizer.")
		}
		var items cbor.List
		for _, a := range s.estateOf(c.Account, c.Region).advice {
			saving := cbor.Map{"estimatedMonthlySavings": cbor.Map{"currency": cbor.String(a.Currency), "value": cbor.Float64(a.Saving)}}
			switch {
			case !a.inOptimizer || a.Action != action:
			case action == "Delete":
				items = append(items, cbor.Map{"resourceArn": cbor.String(a.ARN), "resourceType": cbor.String(a.Type), "finding": cbor.String("Unattached"), "savingsOpportunity": saving})
			default:
				items = append(items, cbor.Map{
					"instanceArn": cbor.String(a.ARN), "currentInstanceType": cbor.String(a.From), "finding": cbor.String("OVER_PROVISIONED"),
					"recommendationOptions": cbor.List{cbor.Map{"instanceType": cbor.String(a.To), "rank": cbor.Uint(1), "savingsOpportunity": saving}},
				})
			}
		}
		request, _ := cbor.Decode(c.body)
		listed, next, err := page(s, items, string(field[cbor.String](request, "nextToken")), 100)
		c.reply = cbor.Encode(cbor.Map{key: cbor.List(listed), "nextToken": cbor.String(next)})
		return err
	}
}
