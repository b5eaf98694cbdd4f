package athena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// The defaults of a Spec.
const (
	DefaultWorkgroup    = "primary"
	DefaultReuseMinutes = 24 * 60
)

const (
	queryLimit = 30 * time.Minute
	// stopLimit is how long after an interrupt the query may take to be stopped.
	stopLimit = 10 * time.Second
)

// errNotStarted means that Athena turned the request down, so nothing was scanned or billed.
var errNotStarted = errors.New("the query was not started")

// run executes the query. A workgroup with managed results turns down a request to reuse one, so it asks again
// without that. Asking the workgroup first would need a permission that nothing else does.
func (s Spec) run(
	ctx context.Context, client *athena.Client, clock poll.Clock, q query,
) (executionID *string, reuseRefused bool, err error) {
	input := s.executionInput(q)
	executionID, err = execute(ctx, client, clock, input)
	askedForReuse := input.ResultReuseConfiguration != nil
	if !askedForReuse || !errors.Is(err, errNotStarted) {
		return executionID, false, err
	}
	s.ReuseMinutes = new(int32(0))
	executionID, err = execute(ctx, client, clock, s.executionInput(q))
	return executionID, true, err
}

func (s Spec) executionInput(q query) *athena.StartQueryExecutionInput {
	input := &athena.StartQueryExecutionInput{
		QueryString:         &q.sql,
		ExecutionParameters: q.parameters,
		WorkGroup:           new(cmp.Or(s.Workgroup, DefaultWorkgroup)),
	}
	reuseMinutes := cmp.Or(s.ReuseMinutes, new(int32(DefaultReuseMinutes)))
	if *reuseMinutes > 0 {
		byAge := &types.ResultReuseByAgeConfiguration{Enabled: true, MaxAgeInMinutes: reuseMinutes}
		input.ResultReuseConfiguration = &types.ResultReuseConfiguration{ResultReuseByAgeConfiguration: byAge}
	}
	if s.OutputLocation != "" {
		input.ResultConfiguration = &types.ResultConfiguration{OutputLocation: &s.OutputLocation}
	}
	return input
}

// execute starts the query and waits for it. A query that is left behind goes on scanning, so it is stopped.
func execute(
	ctx context.Context, client *athena.Client, clock poll.Clock, input *athena.StartQueryExecutionInput,
) (executionID *string, err error) {
	lingering, cancel := poll.Linger(ctx, stopLimit)
	defer cancel()
	started, err := client.StartQueryExecution(lingering, input)
	if awsconfig.Code(err) == "InvalidRequestException" {
		return nil, fmt.Errorf("%w: %w", errNotStarted, err)
	}
	if err != nil {
		return nil, err
	}
	id := started.QueryExecutionId
	status, err := waitEnded(ctx, client, clock, id)
	if err != nil {
		_, stopErr := client.StopQueryExecution(lingering, &athena.StopQueryExecutionInput{QueryExecutionId: id})
		return nil, errors.Join(err, stopErr)
	}
	if status.State != types.QueryExecutionStateSucceeded {
		return nil, fmt.Errorf(
			"the query %s: %s. The table must be CUR 2.0; if it has no billing_period, set unpartitioned",
			strings.ToLower(string(status.State)), aws.ToString(status.StateChangeReason))
	}
	return id, nil
}

func waitEnded(
	ctx context.Context, client *athena.Client, clock poll.Clock, id *string,
) (types.QueryExecutionStatus, error) {
	var status types.QueryExecutionStatus
	err := clock.Until(ctx, queryLimit, func() (bool, error) {
		reply, err := client.GetQueryExecution(ctx, &athena.GetQueryExecutionInput{QueryExecutionId: id})
		if err != nil {
			return false, err
		}
		if reply.QueryExecution == nil || reply.QueryExecution.Status == nil {
			return false, nil
		}
		status = *reply.QueryExecution.Status
		underWay := status.State == types.QueryExecutionStateQueued || status.State == types.QueryExecutionStateRunning
		return !underWay, nil
	})
	return status, err
}
