package sandbox

import (
	"maps"
	"time"
)

// Event is something that moved money or capacity.
type Event string

// The events. Amount is in dollars for Block and Extension, in hours for Charge and Commitment, and otherwise 0.
const (
	Reserved   Event = "reserve"
	Requested  Event = "request"
	Block      Event = "block"
	Extension  Event = "extension"
	Unpaid     Event = "unpaid"
	Resized    Event = "resize"
	Cancelled  Event = "cancel"
	Charge     Event = "charge"
	Commitment Event = "commitment"
	Split      Event = "split"
	Moved      Event = "move"
	Displaced  Event = "displace"
	Terminated Event = "terminate"
)

// Entry is a line of the ledger.
type Entry struct {
	At          time.Time `json:"at"`
	Account     string    `json:"account"`
	Event       Event     `json:"event"`
	Reservation string    `json:"reservation"`
	// Count is instances. For Resized it is the change.
	Count  int     `json:"count"`
	Amount float64 `json:"amount"`
}

// Holding is the truth about a reservation, whatever a lagging read would say.
type Holding struct {
	ID           string            `json:"id"`
	Account      string            `json:"account"`
	Region       string            `json:"region"`
	InstanceType string            `json:"instance_type"`
	State        string            `json:"state"`
	Live         bool              `json:"live"`
	Total        int               `json:"total"`
	Used         int               `json:"used"`
	Start        time.Time         `json:"start"`
	End          time.Time         `json:"end,omitzero"`
	Tags         map[string]string `json:"tags"`
	// Zone is the zone's ID.
	Zone    string `json:"zone"`
	Match   string `json:"match"`
	IsBlock bool   `json:"is_block"`
	// Wanted is the count that was first bought or requested. It is 0 for a split's destination and for a loan.
	Wanted int `json:"wanted"`
	// Lent is what a source has lent, which Total leaves out. Lender is the ID of a loan's source.
	Lent   int    `json:"lent"`
	Lender string `json:"lender,omitempty"`
	// IdleBilledTo is the consumer that pays for idle slots. It is empty while the owner does.
	IdleBilledTo string `json:"idle_billed_to,omitempty"`
}

func (s *Sandbox) record(event Event, r *reservation, count int, amount float64) {
	s.ledger = append(s.ledger, Entry{
		At: s.now(), Account: r.owner, Event: event, Reservation: r.id, Count: count, Amount: amount,
	})
}

// Ledger returns the entries for some events, or for all.
func (s *Sandbox) Ledger(events ...Event) []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries := []Entry{}
	for _, entry := range s.ledger {
		if allows(events, entry.Event) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Calls returns the calls of some actions, or of all.
func (s *Sandbox) Calls(actions ...string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := []Call{}
	for _, c := range s.calls {
		if allows(actions, c.Action) {
			calls = append(calls, c)
		}
	}
	return calls
}

// Holdings returns every reservation, ended or not, in order of creation.
func (s *Sandbox) Holdings() []Holding {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp(s.now())
	all := []Holding{}
	for _, r := range s.reservations {
		all = append(all, Holding{
			ID: r.id, Account: r.owner, Region: r.region, InstanceType: r.instanceType,
			State: r.state, Live: r.live(),
			Total: r.total, Used: r.used, Start: r.start, End: r.end, Tags: maps.Clone(r.tags[r.owner]),
			Zone: r.zone.id(r.region), Match: r.match, IsBlock: r.isBlock,
			Wanted: r.wanted, Lent: r.lent, Lender: r.lender, IdleBilledTo: r.idleBilledTo,
		})
	}
	return all
}
