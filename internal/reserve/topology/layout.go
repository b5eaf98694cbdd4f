package topology

import (
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Slice is a named part of a reservation.
type Slice struct {
	Count     int
	ShareWith []string
	// SharesUnknown is set where ShareWith is not known until apply.
	SharesUnknown bool
	// Tags are its own. TagsUnknown is set where they are not known until apply.
	Tags        map[string]string
	TagsUnknown bool
	// AllTags are all that the topology puts on it. They are nil until a plan or a refresh has worked them out.
	AllTags map[string]string
	// These are set on a slice that exists, or did. Held is below Count where slots have ended or gone elsewhere.
	Held              int
	ID, ARN, ShareARN string
}

// Layout is a source and its slices.
type Layout struct {
	SourceID      string
	Slices        map[string]Slice
	AllowExternal bool
	// Tags go on each slice and share. They include the provider's defaults.
	Tags    map[string]string
	Tagging Tagging

	// These are set on a layout that exists.
	Remainder int
	ZoneID    string
}

func (l Layout) ref() reservation.Ref {
	ref := reservation.Ref{ID: l.SourceID}
	for _, slice := range l.Slices {
		if slice.ID != "" {
			ref.SliceIDs = append(ref.SliceIDs, slice.ID)
		}
	}
	return ref
}

func (l Layout) counts() map[string]int {
	counts := map[string]int{}
	for name, slice := range l.Slices {
		counts[name] = slice.Count
	}
	return counts
}

// byName names a family's slices: by remembered ID first, in case their tags were removed, and then by tag.
// A slice with no name, or one that is taken, goes by its ID.
func (l Layout) byName(f reservation.Family) map[string]reservation.Reservation {
	remembered := map[string]string{}
	for name, slice := range l.Slices {
		remembered[slice.ID] = name
	}
	named := map[string]reservation.Reservation{}
	for _, r := range f.Slices {
		if name, known := remembered[r.ID]; known {
			named[name] = r
		}
	}
	for _, r := range f.Slices {
		if _, known := remembered[r.ID]; known {
			continue
		}
		name := r.Tags[reservation.TagSlice]
		if _, taken := named[name]; taken || name == "" {
			name = r.ID
		}
		named[name] = r
	}
	return named
}

// Member is what a decision needs to know of the source or a slice in AWS.
type Member struct {
	ID string `json:"id"`
	// Total includes what it has lent.
	Total    int    `json:"total"`
	Free     int    `json:"free"`
	Used     int    `json:"used,omitempty"`
	Lent     int    `json:"lent,omitempty"`
	LoanID   string `json:"loan_id,omitempty"`
	ShareARN string `json:"share_arn,omitempty"`
	// Payer is the consumer that has accepted the bill for its idle slots.
	Payer string `json:"payer,omitempty"`
	// Tags are the user's tags on a slice, whoever set them. Only a refresh records them.
	Tags map[string]string `json:"tags,omitempty"`
	// EndsApart is set on a slice whose end is not its source's.
	EndsApart bool      `json:"ends_apart,omitempty"`
	End       time.Time `json:"end,omitzero"`
}

// memberOf allows for AWS not saying whether a total includes lent slots.
func memberOf(r reservation.Reservation, expected int) Member {
	member := Member{
		ID: r.ID, Total: r.Total, Free: r.Available, Used: r.Used(), Lent: r.Lent, LoanID: r.LoanID, End: r.End,
		Payer: r.IdleBilledTo,
	}
	if r.Total != expected {
		member.Total += r.Lent
	}
	return member
}

// Record is what a topology remembers between runs: what was asked for, and what AWS showed at the last look.
// It is stored in users' state, so a field may be added but never renamed or given another meaning.
type Record struct {
	// Owner is this topology's name for itself in the source's tag.
	Owner string `json:"owner,omitempty"`
	// Asked is each slice's count as it was last applied.
	Asked map[string]int `json:"asked"`

	Region      string            `json:"region"`
	SourceState reservation.State `json:"source_state"`
	Source      Member            `json:"source"`
	// SourceTags are the user's tags on the source. They are nil in a record from before slices took them.
	SourceTags map[string]string `json:"source_tags"`
	// Slices are the live ones.
	Slices map[string]Member `json:"slices"`
	// SourceChange is what the plan that made this record does to the source, before the topology's turn.
	SourceChange SourceChange `json:"source_change,omitzero"`
	// Untagged names the slices whose tags need putting back.
	Untagged []string `json:"untagged,omitempty"`
	// Unfinished is set where the source is still tagged as having a topology under way.
	Unfinished bool `json:"unfinished,omitempty"`
	// CommittedUntil is set while the source is in its commitment. Only the plan of a new topology has it.
	CommittedUntil time.Time `json:"-"`
}

// SourceChange is a planned change to a source.
type SourceChange struct {
	// By is the change in its count, unless that is Unknown until apply.
	By      int  `json:"by,omitempty"`
	Unknown bool `json:"unknown,omitempty"`

	// MovesEnd is set where End is its new end. A zero End is never.
	MovesEnd   bool      `json:"moves_end,omitempty"`
	End        time.Time `json:"end,omitzero"`
	EndUnknown bool      `json:"end_unknown,omitempty"`
	// ProtectInUse is the source's own.
	ProtectInUse bool `json:"protect_in_use,omitempty"`
	// Tags is nil where they stay as they are.
	Tags *TagChange `json:"tags,omitempty"`
}

// TagChange is a planned change to a source's tags.
type TagChange struct {
	To      map[string]string `json:"to"`
	Unknown bool              `json:"unknown,omitempty"`
}

// Resizes reports whether the source's count may change.
func (c SourceChange) Resizes() bool { return c.By != 0 || c.Unknown }

// observe is the record of a family, with nothing asked for yet.
func observe(f reservation.Family, known Layout) Record {
	record := Record{Region: f.Region, SourceState: f.State, Source: Member{ID: f.ID}, Slices: map[string]Member{}}
	if f.State.Live() {
		record.Source = memberOf(f.Reservation, f.Total)
	}
	for name, r := range known.byName(f) {
		member := memberOf(r, known.Slices[name].Count)
		member.EndsApart = !reservation.SameTime(r.End, f.End)
		record.Slices[name] = member
		record.Region = r.Region
		if r.Tags[reservation.TagSource] != f.ID || r.Tags[reservation.TagSlice] != name {
			record.Untagged = append(record.Untagged, name)
		}
	}
	slices.Sort(record.Untagged)
	return record
}

// parts are the source, as its own change leaves it, then the live slices and the new ones, by name.
func (r Record) parts(counts map[string]int) []Part {
	parts := []Part{{Total: r.Source.Total + r.SourceChange.By, Free: max(0, r.Source.Free+r.SourceChange.By)}}
	for _, name := range slices.Sorted(maps.Keys(r.Slices)) {
		parts = append(parts, Part{Name: name, Total: r.Slices[name].Total, Free: r.Slices[name].Free, Want: counts[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if _, live := r.Slices[name]; !live && counts[name] > 0 {
			parts = append(parts, Part{Name: name, Want: counts[name]})
		}
	}
	return parts
}

func (r Record) sliceIDs() []string {
	var ids []string
	for _, slice := range r.Slices {
		ids = append(ids, slice.ID)
	}
	slices.Sort(ids)
	return ids
}

// RecordOfSource is what a plan knows of a source that has no topology yet.
// It is nil if the source has slices, which a create would take over.
func RecordOfSource(source reservation.Standing, change SourceChange) *Record {
	if len(source.SliceIDs) > 0 {
		return nil
	}
	record := &Record{
		Region: source.Region, SourceState: source.State, SourceChange: change,
		Source: Member{ID: source.ID, Total: source.Held, Free: source.Held - source.Used - source.Lent, Lent: source.Lent},
	}
	if source.Committed > 0 {
		record.CommittedUntil = source.CommitmentEnd
	}
	return record
}
