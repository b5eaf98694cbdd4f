package awsconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

const (
	defaultAttemptLimit = 30 * time.Second
	// attemptsInCallLimit is how many attempts that time out fit in the limit of a whole call.
	attemptsInCallLimit = 3
)

// TimeoutError means that AWS did not answer in time. It may have carried the call out all the same.
type TimeoutError struct {
	Service   string
	Operation string
	Limit     time.Duration
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("%s %s timed out after %s, so its outcome is not known", e.Service, e.Operation, e.Limit)
}

// ConnectionError makes the SDK retry a time-out exactly where it would retry a broken connection.
func (e *TimeoutError) ConnectionError() bool { return true }

// Middleware gives every call of an SDK client its time limits. A Session adds it to each configuration.
func Middleware(clock poll.Clock) []func(*middleware.Stack) error {
	attemptLimit := cmp.Or(clock.AttemptLimit, defaultAttemptLimit)
	return []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
		return errors.Join(
			stack.Finalize.Add(timeLimit{"CallLimit", attemptsInCallLimit * attemptLimit}, middleware.Before),
			stack.Finalize.Add(timeLimit{"AttemptLimit", attemptLimit}, middleware.After),
		)
	}}
}

// timeLimit ends the steps that follow it in the SDK's stack.
type timeLimit struct {
	id    string
	limit time.Duration
}

func (l timeLimit) ID() string { return l.id }

func (l timeLimit) HandleFinalize(
	ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
) (middleware.FinalizeOutput, middleware.Metadata, error) {
	limited, cancel := context.WithTimeout(ctx, l.limit)
	defer cancel()
	out, metadata, err := next.HandleFinalize(limited, in)
	ranOut := limited.Err() != nil && ctx.Err() == nil
	if err != nil && ranOut {
		// The SDK's own error is dropped: it reads as an interrupt, which is never retried.
		err = &TimeoutError{
			Service:   middleware.GetServiceID(ctx),
			Operation: middleware.GetOperationName(ctx),
			Limit:     l.limit,
		}
	}
	return out, metadata, err
}

// retryer is nil in real time, which leaves the choice to the SDK, AWS_RETRY_MODE and AWS_MAX_ATTEMPTS.
func retryer(clock poll.Clock) func() aws.Retryer {
	if !clock.Simulated {
		return nil
	}
	return func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.RateLimiter = ratelimit.None
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
		})
	}
}
