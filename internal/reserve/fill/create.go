package fill

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const idLength = 17

func newID() string { return "fill-" + strings.ReplaceAll(uuid.NewString(), "-", "")[:idLength] }

// Create buys a new fill. An error means that nothing is held, unless it is an UnsureError.
// Once something is held, whatever goes wrong is a warning, since an error would taint it.
func (c *Client) Create(ctx context.Context, q Question) (Outcome, error) {
	decision := Decide(q)
	decision.Log(ctx, q)
	// The end date is checked again by AWS's own clock, just before each purchase.
	if err := (reservation.Verdict{Refusals: decision.Refusals}).Err(); err != nil {
		return Outcome{}, err
	}
	r := c.newRun(Record{ID: newID(), Owner: c.aws.Account, Asked: q.Want.Spec}, *q.Want)
	s := r.newSearch(decision.Ask)
	s.seek(ctx)
	s.giveWayToTwin(ctx)
	if len(s.Record.Members) == 0 {
		return Outcome{}, s.asError()
	}
	s.report()
	r.finish(ctx)
	return r.Outcome, nil
}

// asError is for a search that ends with nothing held.
func (s *search) asError() error {
	switch {
	case s.failure == nil:
		return s.nothingHeld()
	case s.most == 0:
		return s.failure
	}
	return reservation.WithNote(s.failure,
		fmt.Sprintf("The fill had reached %d of its min_count of %d, and gave those back.", s.most, s.want.MinCount))
}

// giveWayToTwin looks for a purchase that another run made under the same name at the same time. The younger yields.
func (s *search) giveWayToTwin(ctx context.Context) {
	if len(s.Record.Members) == 0 {
		return
	}
	lingering, cancel := poll.Linger(ctx, reservation.InterruptGrace)
	defer cancel()
	// A listing that fails shows no twin, and the purchases stand.
	twins, older, _ := s.aws.Twins(lingering, s.want.Name, s.Record.ID)
	if older != nil {
		err := s.giveBackTo(ctx, s.start)
		if err == nil {
			older.Withdrawn = s.Record.ID
			s.failure, s.most = older, 0
			return
		}
		s.failure = errors.Join(s.failure, err)
	}
	for _, twin := range twins {
		s.warn("", "Two purchases have one name",
			"%s was bought as %q at the same time as %s, which this state holds. Both are billed until one is ended.",
			twin.ID, twin.Name(), s.Record.ID)
	}
}
