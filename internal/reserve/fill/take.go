package fill

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// answer is what came of asking for some instances in one place.
type answer int

const (
	notAsked answer = iota
	got
	noCapacity
	noQuota
	// notOffered is a place that is not asked again: the zone does not have the type, or one of them is mistyped.
	notOffered
	// refused is any other error of the caller's, such as a denied permission. It says nothing of capacity.
	refused
	// busy is a place whose reservation cannot grow now.
	busy
	// stopped ends the whole search. Its failure says why.
	stopped
)

var notOfferedCodes = []string{"Unsupported", "InvalidParameterValue"}

// take asks for more instances in a place: all of them or none, which is how AWS sells.
func (s *search) take(ctx context.Context, at place, count int) answer {
	answer := s.ask(ctx, at, count)
	s.answers[at] = answer
	return answer
}

func (s *search) ask(ctx context.Context, at place, count int) answer {
	i := slices.IndexFunc(s.Record.Members, func(m Member) bool { return s.want.placeOf(m) == at })
	if i < 0 {
		return s.reserve(ctx, at, count)
	}
	m := s.Record.Members[i]
	if m.lends() || s.listed[m.ID()].State != reservation.Active {
		return busy
	}
	err := s.aws.SetCount(ctx, s.listed[m.ID()], m.Held()+count)
	if err == nil {
		s.Record = s.Record.withCount(m.ID(), m.Held()+count)
	}
	return s.sort(at, err)
}

// reserve makes a place's first reservation, and follows it until it is active, since AWS can still fail it till then.
func (s *search) reserve(ctx context.Context, at place, count int) answer {
	bought, err := s.aws.ReserveForFill(ctx, s.want.request(at, count), s.Record.ID, s.want.wantedTag())
	if err != nil {
		return s.sort(at, err)
	}
	f := reservation.Family{Reservation: bought, At: s.awsTime()}
	hasSettled := func(l reservation.Listing) bool {
		listed := l.Find(bought.ID)
		if listed.State != reservation.Missing {
			f = reservation.Family{Reservation: listed, At: l.At}
		}
		return listed.State != reservation.Missing && listed.State != reservation.Pending
	}
	_, err = s.aws.AwaitByID(ctx, []string{bought.ID}, pendingLimit, hasSettled)
	if f.State.Unpaid() {
		return noCapacity
	}
	// It is billed whether or not the wait saw it start, so it counts toward the target either way.
	s.listed[f.ID] = f.Reservation
	member := newMember(f.Reservation, s.aws.FirstRecord(ctx, f, count))
	s.Record.Members = append(slices.Clone(s.Record.Members), member)
	if err != nil {
		s.failure = err
		return stopped
	}
	return got
}

func (s *search) sort(at place, err error) answer {
	_, isUnsure := errors.AsType[*reservation.UnsureError](err)
	switch {
	case err == nil:
		return got
	case isUnsure:
		s.Record.UnsureAt = s.awsTime()
	case reservation.LacksCapacity(err):
		return noCapacity
	case reservation.LacksQuota(err):
		s.reasons[at] = err
		return noQuota
	case awsconfig.Refused(err) && !awsconfig.Throttled(err):
		s.reasons[at] = err
		if slices.Contains(notOfferedCodes, awsconfig.Code(err)) {
			return notOffered
		}
		return refused
	}
	s.failure = err
	return stopped
}
