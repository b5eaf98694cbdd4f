package prometheus

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
)

const queryTimeout = 3 * time.Minute

// server answers range queries. Nothing else is asked of it, so one permission is enough on any host.
type server struct {
	api     v1.API
	secrets *secrets
}

// askHourly evaluates PromQL at the end of each hour from one time to another.
func (s server) askHourly(ctx context.Context, promQL string, from, to time.Time) (model.Matrix, error) {
	return s.ask(ctx, promQL, v1.Range{Start: from.Add(time.Hour), End: to, Step: time.Hour})
}

func (s server) ask(ctx context.Context, promQL string, steps v1.Range) (model.Matrix, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	answer, warnings, _, err := s.api.QueryRange(ctx, promQL, steps)
	if err != nil {
		return nil, s.withDetail(err)
	}
	if len(warnings) > 0 {
		return nil, fmt.Errorf("the answer may be partial, so it was not used: %s", strings.Join(warnings, "; "))
	}
	matrix, _ := answer.(model.Matrix)
	return matrix, nil
}

// withDetail adds the start of the server's own answer, which the client leaves out of its error.
func (s server) withDetail(err error) error {
	failure, fromServer := errors.AsType[*v1.Error](err)
	if fromServer && failure.Detail != "" {
		// A secret that has been cut short could no longer be found.
		return fmt.Errorf("%w: %.200s", err, s.secrets.redact(failure.Detail))
	}
	return err
}

// periods cuts a span into parts that are each short enough for one query.
func periods(start, end time.Time, longest time.Duration) iter.Seq2[time.Time, time.Time] {
	return func(yield func(from, to time.Time) bool) {
		for from := start; from.Before(end); from = from.Add(longest) {
			if !yield(from, from.Add(min(longest, end.Sub(from)))) {
				return
			}
		}
	}
}
