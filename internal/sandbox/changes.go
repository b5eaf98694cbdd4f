package sandbox

import "reflect"

// touch must come before any change to a reservation. It is how the index, the lag and the clock learn of the change.
func (s *Sandbox) touch(r *reservation) {
	if r.touched {
		return
	}
	r.touched = true
	s.touched = append(s.touched, r)
	if s.behavior.LagReads > 0 {
		r.before = r.clone()
	}
}

// commit takes in the changes to all that was touched.
func (s *Sandbox) commit() {
	for _, r := range s.touched {
		r.touched = false
		r.before = nil
		s.index.update(r)
		s.schedule(r)
	}
	s.touched = s.touched[:0]
}

// lagBehind hides what a call has changed, for a few listings.
func (s *Sandbox) lagBehind() {
	if s.behavior.LagReads == 0 {
		return
	}
	s.touched = oldestFirst(s.touched)
	for _, r := range s.touched {
		if reflect.DeepEqual(r.before, &r.facts) {
			continue
		}
		alreadyLagging := s.reads < r.staleUntil
		if !alreadyLagging {
			r.stale = r.before
		}
		r.staleUntil = s.reads + s.random.IntN(s.behavior.LagReads+1)
	}
}

// shown is what the current listing shows of a reservation. It is nil for one that is too new to be listed.
func (s *Sandbox) shown(r *reservation) *facts {
	if s.reads <= r.staleUntil {
		return r.stale
	}
	return &r.facts
}
