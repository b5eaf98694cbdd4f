package sandbox

import (
	"cmp"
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
	// Account narrows it to one account's calls. An AssumeRole counts as a call of the role's account.
	Account string `json:"account,omitempty"`
	// Region narrows it to one region, and spares the global services unless Action names one.
	Region string `json:"region,omitempty"`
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
	if f.Account != "" && !accountID.MatchString(f.Account) {
		return fmt.Errorf("account is %q: use an ID of 12 digits", f.Account)
	}
	return nil
}

// globalServices are signed for some region, but answer for all.
var globalServices = []string{"sts", "organizations", "savingsplans", "pricing"}

func (f Fault) covers(c Call) bool {
	named := f.Action == c.Action || f.Action == c.Service
	if f.Action != "" && !named {
		return false
	}
	if f.Account != "" && f.Account != cmp.Or(c.Into, c.Account) {
		return false
	}
	spared := !named && slices.Contains(globalServices, c.Service)
	return f.Region == "" || (f.Region == c.Region && !spared)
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
		case fault.Times == 0, !fault.covers(c):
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
