package accounts

import (
	"context"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// firstAnswer asks the home region a question that any region can answer. If that is slow, or fails with an error
// that is not final, it asks a second region too, so that an outage of one region cannot hide the others.
// If both fail, the error is the home region's.
func firstAnswer[T any](
	ctx context.Context, f *Fleet, isFinal func(error) bool, ask func(ctx context.Context, region string) (T, error),
) (T, error) {
	if !awsconfig.Commercial(f.Home) {
		return ask(ctx, f.Home)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		value T
		err   error
	}
	start := func(region string) <-chan answer {
		answered := make(chan answer, 1)
		go func() {
			value, err := ask(ctx, region)
			answered <- answer{value, err}
		}()
		return answered
	}

	var fromHome, fromSpare answer
	var spare <-chan answer
	home := start(f.Home)
	askSpare := time.NewTimer(slowAfter)
	defer askSpare.Stop()
	for fromHome.err == nil || fromSpare.err == nil {
		select {
		case <-askSpare.C:
			spare = start(f.spareRegion())
		case fromHome = <-home:
			if fromHome.err == nil || isFinal(fromHome.err) {
				return fromHome.value, fromHome.err
			}
			if spare == nil {
				askSpare.Reset(0)
			}
		case fromSpare = <-spare:
			if fromSpare.err == nil {
				return fromSpare.value, nil
			}
		}
	}
	return fromHome.value, fromHome.err
}

// isRefusal is true of an answer that STS would give in every region.
func isRefusal(err error) bool { return awsconfig.Refused(err) && !awsconfig.Throttled(err) }

// spareRegion prefers a region that the user named.
func (f *Fleet) spareRegion() string {
	candidates := slices.Concat(f.spec.Regions, alwaysEnabled)
	usable := func(region string) bool { return region != f.Home && slices.Contains(alwaysEnabled, region) }
	return candidates[slices.IndexFunc(candidates, usable)]
}
