package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	firstPause   = 5 * time.Second
	longestPause = 2 * time.Minute
	// stepsPerHalving sets how fast a search for the fullest zone lowers its ask: by an eighth, or by one.
	stepsPerHalving = 8
)

// search asks AWS for what a fill lacks. AWS does not say how much it has, so the only way to learn is to ask.
type search struct {
	*run
	// start is the fill before the search, and goal the most that it may hold after.
	start Record
	goal  int
	// keepsStart is set if what the fill held at the start may not be given back, even below min_count.
	keepsStart bool
	// keepsReservations is set if the plan has said which reservations the fill will have.
	keepsReservations bool
	began             time.Time

	// answers are the last for each place, and reasons AWS's words for those that were not about capacity.
	answers map[place]answer
	reasons map[place]error
	// most is the most that the fill has held, and found what each place gave in that round.
	most  int
	found map[place]int
	// failure is what ended the search early.
	failure error
}

func (r *run) newSearch(ask int) *search {
	return &search{
		run: r, start: r.Record, goal: r.Record.Held() + ask, began: r.clock.Now(),
		answers: map[place]answer{}, reasons: map[place]error{},
	}
}

func (s *search) missing() int { return s.goal - s.Record.Held() }

// awsTime is for a record, which is later held against AWS's clock.
func (s *search) awsTime() time.Time {
	if s.now.IsZero() {
		return s.clock.Now()
	}
	return s.now.Add(s.clock.Now().Sub(s.lookedAt))
}

// seek asks in rounds, until the fill is full, the time is up, or asking again cannot help.
func (s *search) seek(ctx context.Context) {
	deadline := s.began.Add(s.want.KeepTrying)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		s.round(ctx)
		s.undoIfBelowMinimum(ctx)
		left := deadline.Sub(s.clock.Now())
		if s.missing() == 0 || s.failure != nil || left <= 0 || !s.mayGetMoreLater() {
			return
		}
		// If the wait is killed, the tags tell the next plan that the new counts are the fill's own.
		// The end of the run tries them again, and warns if they fail.
		_ = s.tagCounts(ctx)
		s.logWait(ctx, min(pause, left))
		s.failure = s.clock.Sleep(ctx, min(pause, left))
		if s.failure == nil {
			s.failure = s.checkUnchanged(ctx)
		}
		if s.failure != nil {
			s.undoIfBelowMinimum(ctx)
			return
		}
	}
}

func (s *search) mayGetMoreLater() bool {
	return slices.ContainsFunc(s.want.openPlaces(s.Record.Members), func(at place) bool {
		return !slices.Contains([]answer{notOffered, refused, noQuota}, s.answers[at])
	})
}

// checkUnchanged comes before each further round. A reservation is grown by its new total,
// so growing one that someone else has changed would buy the wrong number.
func (s *search) checkUnchanged(ctx context.Context) error {
	fresh, err := s.look(ctx)
	if err != nil {
		return err
	}
	// Instances may have come to run in what an earlier apply bought.
	s.keepsStart = s.keepsStart || len(s.start.Members) > 0 && fresh.used() > 0
	if change := difference(s.Record, fresh); change != "" {
		s.takeOn(fresh)
		return fmt.Errorf("while it waited, %s", change)
	}
	return s.want.request(place{}, 0).CheckDates(s.now)
}

// takeOn ends the run with what someone else has made of the fill, as far as the plan leaves room for that.
// A plan may have promised which reservations there will be, and the next refresh then finds the change.
func (s *search) takeOn(fresh Record) {
	s.overtaken = true
	sameReservations := slices.EqualFunc(s.Record.Members, fresh.Members, func(a, b Member) bool { return a.ID() == b.ID() })
	if sameReservations || !s.keepsReservations {
		s.Record = fresh
	}
}

func (s *search) round(ctx context.Context) {
	places := slices.DeleteFunc(s.want.openPlaces(s.Record.Members), func(at place) bool {
		return s.answers[at] == notOffered
	})
	for _, at := range places {
		delete(s.answers, at)
	}
	choosesZone := s.want.SingleZone && len(s.Record.Members) == 0 && len(s.want.zones()) > 1
	if choosesZone {
		s.takeFullestZone(ctx, places)
	} else {
		s.takeEach(ctx, places)
	}
}

// takeEach takes all that each place has, in order.
func (s *search) takeEach(ctx context.Context, places []place) {
	for i, at := range places {
		if s.failure != nil || s.missing() == 0 {
			break
		}
		// A quota covers a type in all zones.
		if limited, isLimited := s.quotaReached(at.instanceType, places[:i]); isLimited {
			s.answers[at], s.reasons[at] = noQuota, s.reasons[limited]
			continue
		}
		// In the last place, what cannot reach min_count would be bought only to be given back.
		least := 1
		if i == len(places)-1 && !s.keepsStart {
			least = max(1, s.want.MinCount-s.Record.Held()-max(0, s.Record.gap()))
		}
		s.takeMost(ctx, at, s.missing(), least)
	}
	s.noteMost()
}

func (s *search) quotaReached(instanceType string, asked []place) (place, bool) {
	for _, at := range asked {
		if at.instanceType == instanceType && s.answers[at] == noQuota {
			return at, true
		}
	}
	return place{}, false
}

// takeMost asks for the most that a place may have, and then halves the doubt with each call.
// That takes at most 1 + log2(most) calls, rounded up. It buys nothing unless it can have the least.
func (s *search) takeMost(ctx context.Context, at place, most, least int) {
	limit := notAsked
	for ask := most; most >= least; ask = max(least, (most+1)/2) {
		switch answer := s.take(ctx, at, ask); answer {
		case got:
			most, least = most-ask, 1
		case noCapacity, noQuota:
			most, limit = ask-1, answer
		default:
			return
		}
	}
	if limit != notAsked {
		// The smallest ask that was turned down shows what limits the place.
		s.answers[at] = limit
	}
}

// takeFullestZone asks every place for the same number, and lowers that until one has it.
// Taking what the first zone has and then trying the next would hold two zones at once, and perhaps too many.
func (s *search) takeFullestZone(ctx context.Context, places []place) {
	// A zone can reach min_count only if one of its types has its share of that.
	typeCount := len(s.want.InstanceTypes)
	smallest := min(s.missing(), (s.want.MinCount+typeCount-1)/typeCount)
	most := s.missing()
	for ask := most; most >= smallest && len(places) > 0; ask = max(smallest, ask-max(1, ask/stepsPerHalving)) {
		for _, at := range slices.Clone(places) {
			if !slices.Contains(places, at) {
				continue
			}
			switch s.take(ctx, at, ask) {
			case stopped:
				s.noteMost()
				return
			case notOffered, refused:
				places = slices.DeleteFunc(places, func(other place) bool { return other == at })
			case got:
				s.takeRestOfZone(ctx, at, most-ask, inZone(places, at.zone))
				s.undoIfBelowMinimum(ctx)
				if len(s.Record.Members) > 0 || s.failure != nil {
					return
				}
				places = slices.DeleteFunc(places, func(other place) bool { return other.zone == at.zone })
			default:
			}
		}
		most = ask - 1
	}
}

// takeRestOfZone follows the first purchase in a zone. That place may have up to more.
func (s *search) takeRestOfZone(ctx context.Context, first place, more int, zone []place) {
	s.answers[first] = noCapacity
	s.takeMost(ctx, first, more, 1)
	s.takeEach(ctx, slices.DeleteFunc(zone, func(at place) bool { return at == first }))
}

// noteMost keeps the best that a round has reached, for the message if that is given back.
func (s *search) noteMost() {
	if s.Record.Held() < s.most {
		return
	}
	s.most, s.found = s.Record.Held(), s.heldByPlace()
}

// undoIfBelowMinimum gives back what the search has bought, so that too few are not billed through a wait.
func (s *search) undoIfBelowMinimum(ctx context.Context) {
	// After a change by someone else, a count above the start's need not be this search's purchase.
	cannotTell := s.overtaken && len(s.start.Members) > 0
	if s.keepsStart || cannotTell || !s.Record.isBelowMinimum(s.want.Spec) {
		return
	}
	s.failure = errors.Join(s.failure, s.giveBackTo(ctx, s.start))
}

// giveBackTo cuts each member to its count in an earlier record. An interrupt leaves it a moment to finish.
func (s *search) giveBackTo(ctx context.Context, earlier Record) error {
	lingering, cancel := poll.Linger(ctx, reservation.InterruptGrace)
	defer cancel()
	var errs []error
	for _, m := range slices.Backward(s.want.InOrder(s.Record.Members)) {
		count := 0
		if i := earlier.index(m.ID()); i >= 0 {
			count = earlier.Members[i].Held()
		}
		if count < m.Held() {
			errs = append(errs, s.cut(lingering, m.ID(), count))
		}
	}
	return errors.Join(errs...)
}
