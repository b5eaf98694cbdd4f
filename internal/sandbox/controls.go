package sandbox

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"
)

const controlPrefix = "/_sandbox/"

type clockChange struct {
	Days    float64   `json:"days"`
	Hours   float64   `json:"hours"`
	Minutes float64   `json:"minutes"`
	To      time.Time `json:"to"`
}

type clockReading struct {
	Now time.Time `json:"now"`
}

func (s *Sandbox) newControls() *http.ServeMux {
	mux := http.NewServeMux()
	handle := func(method, name string, handler http.Handler) {
		// A web page must not be able to work the controls.
		mux.Handle(method+" "+controlPrefix+name, http.NewCrossOriginProtection().Handler(handler))
	}
	handle("GET", "clock", show(func() clockReading { return clockReading{s.Advance(0)} }))
	handle("GET", "behavior", show(s.currentBehavior))
	handle("GET", "ledger", show(func() []Entry { return s.Ledger() }))
	handle("GET", "calls", show(func() []Call { return s.Calls() }))
	handle("GET", "reservations", show(s.Holdings))
	handle("GET", "usage.csv", http.HandlerFunc(s.serveUsage))
	handle("POST", "clock", take(func() clockChange { return clockChange{} }, s.moveClock))
	handle("POST", "behavior", take(s.currentBehavior, func(next Behavior) (Behavior, error) {
		if err := next.validate(); err != nil {
			return next, err
		}
		s.Behave(func(b *Behavior) { *b = next })
		return next, nil
	}))
	handle("POST", "faults", take(func() []Fault { return nil }, func(faults []Fault) ([]Fault, error) {
		for _, fault := range faults {
			if err := fault.validate(); err != nil {
				return nil, err
			}
		}
		s.Inject(faults...)
		return faults, nil
	}))
	handle("POST", "metrics", take(func() []Metric { return nil }, func(metrics []Metric) (int, error) {
		s.Publish(metrics...)
		return len(metrics), nil
	}))
	return mux
}

func (s *Sandbox) currentBehavior() (current Behavior) {
	s.Behave(func(b *Behavior) { current = *b })
	current.Capacity, current.Organization, current.Otherwise = slices.Clone(current.Capacity), slices.Clone(current.Organization), slices.Clone(current.Otherwise)
	current.Suspended, current.Regions = slices.Clone(current.Suspended), slices.Clone(current.Regions)
	current.AccountNames = maps.Clone(current.AccountNames)
	current.ImagePlatforms = maps.Clone(current.ImagePlatforms)
	return current
}

func (s *Sandbox) moveClock(change clockChange) (clockReading, error) {
	minutes := (change.Days*24+change.Hours)*60 + change.Minutes
	if !change.To.IsZero() {
		minutes += change.To.Sub(s.Advance(0)).Minutes()
	}
	if minutes < 0 || minutes > 10*366*24*60 {
		return clockReading{}, errors.New("the clock moves only forward, by at most ten years")
	}
	return clockReading{s.Advance(time.Duration(minutes * float64(time.Minute)).Round(time.Second))}, nil
}

func show[T any](read func() T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(read())
	}
}

// take decodes a request over what initial returns, so that fields left out stay as they are.
func take[In, Out any](initial func() In, apply func(In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		in := initial()
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		decoder.DisallowUnknownFields()
		var out Out
		err := decoder.Decode(&in)
		if err == nil {
			out, err = apply(in)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		show(func() Out { return out })(w, r)
	}
}
