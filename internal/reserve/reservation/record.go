package reservation

import (
	"cmp"
	"time"
)

// Record is what a purchase remembers between runs. It keeps apart what was asked for, what is held, and what is gone.
// It is stored in users' state, so a field may be added but never renamed or given another meaning.
type Record struct {
	Asked Asked `json:"asked"`
	// Expected is how many instances it holds, unless its count has been modified outside.
	// It differs from Asked.Count by what has ended, was never delivered or has gone elsewhere.
	Expected int `json:"expected"`
	// GapCause says in words why Expected differs from Asked.Count.
	GapCause string `json:"gap_cause,omitempty"`
	// Seen is what AWS showed at the last look.
	Seen Standing `json:"seen"`

	// The rest is how things stood when Expected was last confirmed. A change in any of it can explain a new count.

	SliceIDs    []string `json:"slice_ids,omitempty"`
	EndedCount  int      `json:"ended_count,omitempty"`
	TopologyTag string   `json:"topology_tag,omitempty"`
	CountTag    string   `json:"count_tag,omitempty"`
	// WasLent makes Expected a guess, since a change in the count cannot be told from the loan.
	WasLent bool `json:"was_lent,omitempty"`
	// Neighbours is a fingerprint of the reservations that its slots could be split or moved to, or empty if not known.
	Neighbours          string    `json:"neighbours,omitempty"`
	NeighboursChangedAt time.Time `json:"neighbours_changed_at,omitzero"`

	// Unread is set on a record that was made from a state alone, so that Seen is only a guess.
	Unread bool `json:"unread,omitempty"`
	// BoughtAt tells a purchase that AWS does not list yet from one that it no longer lists.
	BoughtAt time.Time `json:"bought_at,omitzero"`
}

// Asked is the configuration as it was last applied.
type Asked struct {
	Count int `json:"count"`
	// Name outlasts the tag, which can be removed outside.
	Name string `json:"name,omitempty"`
	// Start is zero where the configured start is not known, as after an import.
	Start         time.Time `json:"start,omitzero"`
	End           time.Time `json:"end,omitzero"`
	ExtensionDays int       `json:"extension_days,omitempty"`
}

// Standing is what a decision needs to know of a purchase in AWS.
type Standing struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Owner        string `json:"owner"`
	Region       string `json:"region"`
	Kind         Kind   `json:"kind"`
	State        State  `json:"state"`
	InstanceType string `json:"instance_type"`
	Match        string `json:"match"`
	// UnnamedUltraServer is set on a block that may be an UltraServer of a type that the catalog lacks.
	UnnamedUltraServer bool `json:"unnamed_ultraserver,omitempty"`
	// Unsettled is set where AWS's counts do not add up after a reshape that was cut short. The rest is then older.
	Unsettled bool `json:"unsettled,omitempty"`
	// Unlisted is set on a purchase that must be live, though AWS does not list it.
	Unlisted bool `json:"unlisted,omitempty"`

	// Held, Used and Lent include the slices.
	Held int `json:"held"`
	Used int `json:"used,omitempty"`
	Lent int `json:"lent,omitempty"`
	// Borrowed is how many instances run in what it and its slices have lent. Used leaves them out.
	Borrowed int `json:"borrowed,omitempty"`
	// Spare is how many free slots the source itself could give back.
	Spare    int      `json:"spare,omitempty"`
	SliceIDs []string `json:"slice_ids,omitempty"`
	// UnfinishedTopology is set where the slices are from a create that failed, so that no state has them.
	UnfinishedTopology bool `json:"unfinished_topology,omitempty"`

	Start         time.Time `json:"start,omitzero"`
	OriginalStart time.Time `json:"original_start,omitzero"`
	End           time.Time `json:"end,omitzero"`
	// StraySlice is a slice that ends at another time than its source, and StrayEnd is that time.
	StraySlice string    `json:"stray_slice,omitempty"`
	StrayEnd   time.Time `json:"stray_end,omitzero"`

	// Committed is how many instances it must keep until CommitmentEnd, and 0 after that.
	Committed     int       `json:"committed,omitempty"`
	CommitmentEnd time.Time `json:"commitment_end,omitzero"`
	// QuoteFound is set where an apply stopped because cancelling had come to need a quote. A refresh clears it.
	QuoteFound bool `json:"quote_found,omitempty"`
}

// Standing is the family as a decision sees it, given the total that it is expected to have.
func (f Family) Standing(expected int) Standing {
	s := Standing{
		ID: f.ID, Name: f.Name(), Owner: f.Owner, Region: f.Region,
		Kind: f.Kind, State: f.State, InstanceType: f.InstanceType, Match: f.Match,
		Held: f.Held(expected), Used: f.AllUsed(), Lent: f.AllLent(), Borrowed: f.borrowed,
		// AWS refuses a count of 0.
		Spare: max(0, min(f.Available, f.Total-1)),
		Start: f.Start, OriginalStart: f.OriginalStart, End: f.End, CommitmentEnd: f.CommitmentEnd,
	}
	if s.Held == f.Count() {
		// Lent slots that have stayed in the total are not free, but no instance of the owner's runs in them.
		s.Used = max(0, s.Used-s.Lent)
	}
	if f.InCommitment(f.At) {
		s.Committed = f.Requested
	}
	for _, slice := range f.Slices {
		s.SliceIDs = append(s.SliceIDs, slice.ID)
		if f.State.Live() && !SameTime(slice.End, f.End) {
			s.StraySlice, s.StrayEnd = slice.ID, slice.End
		}
	}
	s.UnnamedUltraServer = f.BlockID != "" && f.UltraServer() == ""
	s.UnfinishedTopology = len(f.Slices) > 0 && f.Topology().Owner == OwnerCreating
	return s
}

// Undelivered is true of a live request whose capacity has yet to come.
func (s Standing) Undelivered() bool {
	return s.State == Assessing || s.State == Delayed || s.Kind == Future && s.State == Scheduled
}

// hasCount is true where the count that AWS shows can be held against the one asked for.
func (s Standing) hasCount() bool {
	return s.Kind != Block && s.Kind != Fill && (s.State == Active || s.State == Pending)
}

// StartIsFinal is true of a request whose start can no longer move. AWS may then restamp it.
func (s Standing) StartIsFinal() bool { return s.State != Assessing && s.State != Scheduled }

// Modified is by how much the count has plainly been changed outside.
func (r Record) Modified() int {
	if !r.Seen.hasCount() {
		return 0
	}
	return r.Seen.Held - r.Expected
}

// Count is instance_count as a refresh shows it. Only a plain modification moves it, so that a plan restores only that.
func (r Record) Count() int { return r.Asked.Count + r.Modified() }

// OnlyRearrangedSince reports whether all that has happened is that a topology or a loan has just taken or returned slots.
func (r Record) OnlyRearrangedSince(last Record, f Family) bool {
	return f.JustRearranged() && r.Seen.Held == last.Seen.Held && r.Seen.Used == last.Seen.Used
}

// Ref finds the purchase, with the slices that it is known to have had.
func (r Record) Ref() Ref { return Ref{ID: r.Seen.ID, SliceIDs: r.Seen.SliceIDs} }

func askedFor(terms Terms) Asked {
	return Asked{
		Count: terms.Count, Name: terms.Name, Start: terms.Start, End: terms.End, ExtensionDays: terms.ExtensionDays,
	}
}

func newRecord(f Family, terms Terms) Record {
	seen := f.Standing(terms.Count)
	if seen.Kind == Block {
		// The reply to a purchase need not give a block's size.
		seen.Held = cmp.Or(seen.Held, terms.Count)
	}
	return Record{
		Asked: askedFor(terms), Expected: seen.Held, Seen: seen, BoughtAt: f.At, CountTag: f.Tags[TagCount],
	}
}

// Imported is the record of a purchase that no state has known. It takes any gap as lost, so an import never buys.
func Imported(f Family, around Listing) Record {
	tagged, isTagged := parseCounts(f.Tags[TagCount])
	expected := tagged.held
	if !isTagged {
		// One that has lent all of its slots shows a total of 0.
		expected = f.Count() + f.AllLent()
	}
	seen := f.Standing(expected)
	record := Record{Asked: Asked{Count: seen.Held, Name: f.Name(), End: f.End}, Expected: seen.Held, Seen: seen}
	switch {
	case isTagged && f.Tags[TagSource] == "":
		record.Asked.Count = max(seen.Held, tagged.asked)
	case f.Kind == Future:
		record.Asked.Count = max(seen.Held, f.Requested)
	case !f.State.Live() || f.Kind == Block:
		record.Asked.Count = max(seen.Held, f.Size())
	}
	if f.Kind == Future && !seen.StartIsFinal() {
		record.Asked.Start = f.Start
	}
	if !seen.Undelivered() && seen.Held < record.Asked.Count {
		record.GapCause = "They were missing when it was imported."
	}
	record.confirm(f, around)
	return record
}

// Recalled is the record of a purchase whose state has none, from that state's arguments and results.
func Recalled(terms Terms, seen Standing) Record {
	record := Record{Asked: askedFor(terms), Expected: seen.Held, Seen: seen, SliceIDs: seen.SliceIDs, Unread: true}
	if seen.StartIsFinal() {
		// The stored start may be one that AWS has restamped.
		record.Asked.Start = time.Time{}
	}
	return record
}
