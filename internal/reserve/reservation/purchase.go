package reservation

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// Outcome is a reservation that is held. Whatever went wrong after AWS accepted it is a warning, since an error would taint it.
type Outcome struct {
	Family
	// Record is what to remember for the next plan.
	Record   Record
	Warnings []*Problem
	// ExtensionFees is what a block's extensions cost in all. Only an extension sets it, and only if AWS says.
	ExtensionFees *float64
}

func (o *Outcome) warn(summary, format string, args ...any) {
	o.Warnings = append(o.Warnings, Problemf("", summary, format, args...))
}

// Wait is how far a create follows its purchase.
type Wait struct {
	// For is Scheduled or Active. Otherwise the create returns once the purchase is listed.
	For     State
	Timeout time.Duration
}

func (w Wait) over(state State) bool {
	switch w.For {
	case Active:
		return state == Active || !state.Live()
	case Scheduled:
		return state != Assessing && state != PaymentPending && state != Missing
	}
	return state != Missing
}

// attempt is one create. Its ID is both the client token and a tag.
type attempt struct {
	name, id string
	// now is AWS's time.
	now time.Time
	// fillTags are set for a reservation that is part of a fill.
	fillTags map[string]string
}

func (a attempt) tags() map[string]string {
	tags := map[string]string{TagName: a.name, TagAttempt: a.id}
	maps.Copy(tags, a.fillTags)
	return tags
}

// Buy carries out the decision on a first purchase.
func (c *Client) Buy(ctx context.Context, q Question) (Outcome, error) {
	decision := Decide(q)
	decision.Log(ctx, q)
	// The dates are checked again by AWS's own clock, just before the purchase.
	decision.Obstacles = slices.DeleteFunc(decision.Obstacles, func(p *Problem) bool { return p.Argument != "extension_days" })
	if err := decision.Err(); err != nil {
		return Outcome{}, err
	}
	if order := q.Want.Purchase.Block; order != nil {
		return c.BuyBlock(ctx, *order)
	}
	return c.Reserve(ctx, *q.Want.Purchase.Request)
}

// buy makes at most one purchase under a name. An error means that nothing is held, unless it is an UnsureError.
func (c *Client) buy(ctx context.Context, name string, wait Wait, purchase func(attempt) (Reservation, error)) (Outcome, error) {
	defer c.forget()
	bought, err := c.underName(ctx, name, "", purchase)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := c.follow(ctx, bought, wait)
	if err != nil {
		c.release(ctx, bought)
	}
	return outcome, err
}

// underName makes a purchase while it holds the name, which only the fill with that ID may have already.
func (c *Client) underName(
	ctx context.Context, name, fillID string, purchase func(attempt) (Reservation, error),
) (Reservation, error) {
	held, err := c.claim(ctx, name)
	if err != nil {
		return Reservation{}, err
	}
	defer held.unlock()
	now, err := c.checkFree(ctx, held, name, fillID)
	var bought Reservation
	if err == nil {
		bought, err = purchase(attempt{name: name, id: uuid.NewString(), now: now})
	}
	if err == nil {
		held.Bought = &bought
	} else if unsure, ok := errors.AsType[*UnsureError](err); ok {
		held.Unsure = unsure.Cause.Error()
	}
	return bought, err
}

// send makes a purchase call, and finds out what came of it. Only a call with a token is repeated after a lost reply.
func (c *Client) send(ctx context.Context, a attempt, hasToken bool, call func(context.Context) (Reservation, error)) (Reservation, error) {
	lingering, cancel := poll.Linger(ctx, interruptGrace)
	defer cancel()
	var (
		bought  Reservation
		failure error
		unsure  bool
		tries   int
	)
	stopped := c.clock.Until(ctx, lagLimit, func() (bool, error) {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		callContext, done := c.forPurchase(ctx)
		defer done()
		bought, failure = call(callContext)
		if tries++; failure == nil || awsconfig.Throttled(failure) {
			return failure == nil, nil
		}
		final := awsconfig.Refused(failure) || lacksCapacity(failure)
		unsure = unsure || !final
		return final || !hasToken || tries >= maxAttempts, nil
	})
	switch {
	case bought.ID != "":
		return bought, nil
	case failure == nil && stopped == nil:
		failure = errors.New("the reply named no reservation")
	case !unsure:
		return bought, cmp.Or(failure, stopped)
	}
	// A listing that fails is no answer either, so only the limit ends this.
	_ = c.clock.Until(lingering, lagLimit, func() (bool, error) {
		listing, _ := c.named(lingering, a.name)
		if i := slices.IndexFunc(listing.All, func(r Reservation) bool { return r.Tags[TagAttempt] == a.id }); i >= 0 {
			bought = listing.All[i]
		}
		return bought.ID != "", nil
	})
	if bought.ID == "" {
		return bought, &UnsureError{Name: a.name, Cause: awsconfig.Brief(failure)}
	}
	return bought, nil
}

// forPurchase gives a call that moves money time to answer after an interrupt, and a limit if it never does.
func (c *Client) forPurchase(ctx context.Context) (context.Context, func()) {
	lingering, stopLingering := poll.Linger(ctx, interruptGrace/4)
	limited, stopTimer := context.WithTimeout(lingering, time.Minute)
	return limited, func() { stopTimer(); stopLingering() }
}

// follow waits on a purchase that AWS has accepted, and looks for a twin that another run made at the same time.
func (c *Client) follow(ctx context.Context, bought Reservation, wait Wait) (Outcome, error) {
	outcome := Outcome{Family: Family{Reservation: bought, At: c.clock.Now()}}
	var twins []Reservation
	watch := func(limit time.Duration, wait Wait) error {
		return c.clock.Until(ctx, limit, func() (bool, error) {
			listing, err := c.named(ctx, bought.Name())
			seen := listing.Find(bought.ID)
			if seen.State == Missing {
				return false, err
			}
			outcome.Family = Family{Reservation: seen, At: listing.At}
			twins = listing.only(func(r Reservation) bool { return r.ID != seen.ID && r.State.Live() }).All
			return wait.over(seen.State) || slices.ContainsFunc(twins, seen.yieldsTo), nil
		})
	}
	err := watch(min(lagLimit, wait.Timeout), Wait{})
	if err == nil && !wait.over(outcome.State) {
		err = watch(wait.Timeout, wait)
	}
	if outcome.State.Unpaid() {
		return Outcome{}, unpaid(outcome.Reservation)
	}
	if err != nil {
		outcome.warn("Accepted, but not seen through", "AWS accepted %s, and it is in the state. It was last seen %s, and the wait ended: %v.\n\n"+
			"Nothing needs buying again. The next plan shows how it stands.", bought.ID, outcome.State, err)
	}
	if i := slices.IndexFunc(twins, outcome.yieldsTo); i >= 0 && outcome.Kind != Block && c.withdraw(ctx, outcome.Family) == nil {
		return Outcome{}, &DuplicateError{Existing: twins[i], Withdrawn: bought.ID}
	}
	for _, twin := range twins {
		outcome.warn("Two reservations have one name", "%s was bought as %q at the same time as %s, which this state holds. Both are billed until one is ended.", twin.ID, twin.Name(), bought.ID)
	}
	return outcome, nil
}

// yieldsTo orders twins in the same way for both of their creators.
func (r Reservation) yieldsTo(twin Reservation) bool {
	return cmp.Or(twin.Created.Compare(r.Created), byID(twin, r)) < 0
}

func unpaid(r Reservation) error {
	switch r.State {
	case PaymentFailed:
		return Problemf("", "The payment failed", "AWS could not take payment for %s, and released it. Nothing was charged. Check the account's payment method, and apply again.", r.ID)
	case Unsupported:
		return Problemf("", "AWS declined the request", "AWS cannot supply %s on that date. Nothing was charged. Try a later start, another zone or type, or fewer instances.", r.ID)
	}
	return Problemf("", "The reservation failed", "AWS accepted %s (%s in %s) and then marked it failed, most often for lack of capacity. Nothing was charged. Try another zone, or fewer instances.",
		r.ID, r.InstanceType, r.Zone)
}
