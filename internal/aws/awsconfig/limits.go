package awsconfig

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

const (
	// Each page of a listing is a call of its own, and Athena is polled, so no call needs longer.
	defaultAttemptLimit = 30 * time.Second
	// attemptsInCallLimit is how many attempts that time out fit in the limit of a whole call.
	attemptsInCallLimit = 3
)

// AttemptLimit is the clock's limit for one attempt that ends a whole call within a timeout.
func AttemptLimit(timeout time.Duration) time.Duration { return timeout / attemptsInCallLimit }

// TimeoutError means that a call did not end in time. AWS may have carried it out all the same.
type TimeoutError struct {
	Service   string
	Operation string
	// Limit is the one that ran out: an attempt's, or Whole, which is the call's with all its retries.
	Limit, Whole time.Duration
	// Throttled says that AWS's last answer, before the time ran out, was to slow down.
	Throttled bool

	// unsent says that the time went on getting credentials.
	unsent bool
	// lastAnswer is the last error that AWS gave to an attempt. It is text, so that it cannot pass for the outcome.
	lastAnswer string
}

func (e *TimeoutError) Error() string {
	text := fmt.Sprintf("%s %s timed out after %s", e.Service, e.Operation, e.Limit)
	switch {
	case e.unsent:
		return text + " of waiting for AWS credentials, and was not sent"
	case e.lastAnswer != "":
		return text + ", so its outcome is not known. An earlier attempt got " + e.lastAnswer
	}
	return text + ", so its outcome is not known"
}

// ConnectionError makes the SDK retry a time-out exactly where it would retry a broken connection.
func (e *TimeoutError) ConnectionError() bool { return true }

// ranOut tells the end of a time limit from an interrupt, and from the end of a longer limit around it.
func ranOut(limited, parent context.Context) bool {
	return limited.Err() != nil && parent.Err() == nil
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
