package sandbox

import (
	"fmt"
	"slices"
)

// FaultKind is a way for a call to go wrong.
type FaultKind string

// The first three refuse the call. The others carry it out, and keep the answer from the caller.
const (
	Throttle  FaultKind = "throttle"
	Fail      FaultKind = "fail"
	Deny      FaultKind = "deny"
	FailAfter FaultKind = "fail_after"
	LoseReply FaultKind = "lose_reply"
	Hang      FaultKind = "hang"
)

// Fault makes coming calls go wrong.
type Fault struct {
	// Action is an API action or a service, or empty for any call.
	Action string    `json:"action"`
	Kind   FaultKind `json:"kind"`
	// Code turns Fail into a client error with that code.
	Code string `json:"code,omitempty"`
	// Skip calls pass first. Then Times calls fail: one by default, and all if it is -1.
	Skip  int `json:"skip"`
	Times int `json:"times"`
}

func (f Fault) validate() error {
	if kinds := []FaultKind{Throttle, Fail, Deny, FailAfter, LoseReply, Hang}; !slices.Contains(kinds, f.Kind) {
		return fmt.Errorf("kind is %q: use one of %s", f.Kind, kinds)
	}
	return nil
}

// Inject replaces the faults that are waiting.
func (s *Sandbox) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
	for _, fault := range faults {
		if fault.Times == 0 {
			fault.Times = 1
		}
		s.faults = append(s.faults, &fault)
	}
}

// Intercept lets a test choose a fault, or none, for each call. The hook must not call the sandbox.
func (s *Sandbox) Intercept(hook func(Call) FaultKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

func (s *Sandbox) faultFor(c Call) Fault {
	for _, fault := range s.faults {
		switch {
		case fault.Times == 0, fault.Action != "" && fault.Action != c.Action && fault.Action != c.Service:
		case fault.Skip > 0:
			fault.Skip--
		default:
			fault.Times--
			return *fault
		}
	}
	if s.hook != nil {
		return Fault{Kind: s.hook(c)}
	}
	return Fault{}
}
