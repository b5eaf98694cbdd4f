// Package poll waits for AWS, whose reads lag behind its writes.
package poll

import (
	"context"
	"errors"
	"time"
)

// ErrTimeout means that what was awaited did not happen in time.
var ErrTimeout = errors.New("timed out")

const (
	firstPause   = 200 * time.Millisecond
	longestPause = 10 * time.Second
)

// Clock is time as the packages that call AWS see it.
type Clock struct {
	Now func() time.Time
	// Sleep ends early, with an error, when the context does.
	Sleep func(context.Context, time.Duration) error
	// Simulated says that Sleep takes no real time. The SDK then retries at once, and has no quota of retries.
	Simulated bool
	// AttemptLimit is how long, in real time, one attempt at an AWS call may take. A call with all its retries gets
	// three times as long. Zero means 30 seconds.
	AttemptLimit time.Duration
}

// Real returns a clock that really sleeps.
func Real(now func() time.Time) Clock {
	return Clock{Now: now, Sleep: func(ctx context.Context, pause time.Duration) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			return nil
		}
	}}
}

// Until checks at once and then after growing pauses, until it is done, fails, or has paused for the limit.
func (c Clock) Until(ctx context.Context, limit time.Duration, check func() (done bool, err error)) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if done, err := check(); done || err != nil {
			return err
		}
		if limit <= 0 {
			return ErrTimeout
		}
		if err := c.Sleep(ctx, min(pause, limit)); err != nil {
			return err
		}
		limit -= pause
	}
}

// Briefly is Until for what is worth waiting for but not required. Running out of time is no error.
func (c Clock) Briefly(ctx context.Context, limit time.Duration, check func() (done bool, err error)) error {
	if err := c.Until(ctx, limit, check); !errors.Is(err, ErrTimeout) {
		return err
	}
	return nil
}

// Linger returns a context that outlasts an interrupt by a grace period, for learning the outcome of a call that was already sent.
func Linger(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() { stop(); cancel() }
}
