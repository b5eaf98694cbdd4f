package awsconfig

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/aws/smithy-go/middleware"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// Middleware gives every call of an SDK client its time limits and its log. A Session adds it to each configuration.
func Middleware(clock poll.Clock) []func(*middleware.Stack) error {
	// The SDK builds a new stack for each call.
	watch := func(stack *middleware.Stack) error {
		c := &call{attemptLimit: cmp.Or(clock.AttemptLimit, defaultAttemptLimit)}
		return errors.Join(
			// The SDK's retries and its search for credentials lie between these two.
			stack.Initialize.Add(middleware.InitializeMiddlewareFunc("WatchCall", c.run), middleware.After),
			stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("WatchAttempt", c.attempt), middleware.After),
		)
	}
	return []func(*middleware.Stack) error{watch}
}

// call is one AWS call with all its attempts.
type call struct {
	attemptLimit time.Duration

	// parameters are fit for the log, and secrets are those of the parameters that are not.
	parameters string
	secrets    []string

	attempts   int
	lastAnswer string
	throttled  bool
}

func (c *call) run(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	c.parameters = loggedParameters(ctx, in)
	c.secrets = secretParameters(in)

	limit := attemptsInCallLimit * c.attemptLimit
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, metadata, err := next.HandleInitialize(limited, in)
	if err == nil {
		return out, metadata, nil
	}
	if ranOut(limited, ctx) {
		err = c.timeout(ctx, limit)
	}
	err = withoutProcessOutput(err)
	c.logFailure(ctx, err)
	return out, metadata, err
}

func (c *call) attempt(
	ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
) (middleware.FinalizeOutput, middleware.Metadata, error) {
	c.attempts++
	limited, cancel := context.WithTimeout(ctx, c.attemptLimit)
	defer cancel()
	elapsed := stopwatch()
	out, metadata, err := next.HandleFinalize(limited, in)
	if err != nil && ranOut(limited, ctx) {
		// The SDK's own error is dropped: it reads as an interrupt, which is never retried.
		err = c.timeout(ctx, c.attemptLimit)
	}
	err = withoutSecrets(err, append(secretHeaders(in), c.secrets...))
	c.lastAnswer = cmp.Or(answer(err), c.lastAnswer)
	if Code(err) != "" {
		c.throttled = Throttled(err)
	}
	c.logAttempt(ctx, elapsed(), metadata, err)
	return out, metadata, err
}

func (c *call) timeout(ctx context.Context, limit time.Duration) *TimeoutError {
	return &TimeoutError{
		Service:    middleware.GetServiceID(ctx),
		Operation:  middleware.GetOperationName(ctx),
		Limit:      limit,
		Whole:      (attemptsInCallLimit * c.attemptLimit).Round(time.Millisecond),
		Throttled:  c.throttled,
		unsent:     c.attempts == 0,
		lastAnswer: c.lastAnswer,
	}
}
