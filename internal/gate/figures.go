package gate

// These are the parts of a Result that say what changes, and what it costs.

// Costs are nil where nothing is billed in that way.
type Costs struct {
	// Monthly is what is billed by the hour, for 730 hours. Blocks are not in it.
	Monthly *Figure `json:"monthly"`
	// NonCancellable is the fees of blocks, and what is left of every other term.
	NonCancellable *Figure `json:"non_cancellable"`
}

// Figure is whole US dollars before and after the plan.
type Figure struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Change float64 `json:"change"`
	// From is the date on which the month starts, if that is after the plan's timestamp.
	From string `json:"from,omitempty"`
	// DearestLater is the dearest month after one that the plan lowers, if the cost rises again.
	DearestLater float64 `json:"dearest_later,omitempty"`
	// Cap says that After is the most that the priced part may be.
	Cap bool `json:"cap"`
	// Sources say where the prices come from, and Basis says so in words.
	Sources []string `json:"sources"`
	Basis   string   `json:"basis"`
	// A Partial figure leaves out what is Unpriced, what is Withheld as sensitive, or what is Uncounted.
	Partial  bool     `json:"partial"`
	Unpriced []string `json:"unpriced"`
	Withheld bool     `json:"withheld"`
	// Uncounted has a phrase for each reason why the inventories may lack some of a total.
	Uncounted []string `json:"uncounted,omitempty"`
	// Netted says whether any discount was set against a reservation. It is nil unless a total has both.
	Netted *bool `json:"netted,omitempty"`
	// Limit is the reviewers' limit on a total, if they set one.
	Limit *float64 `json:"limit,omitempty"`
}

// Shown is a pool in instances if its types are all of one size, and otherwise in its floor's unit.
type Shown struct {
	Unit     string   `json:"unit"`
	Before   float64  `json:"before"`
	After    float64  `json:"after"`
	Floor    *float64 `json:"floor"`
	Over     float64  `json:"over"`
	Waived   float64  `json:"waived"`
	Bound    float64  `json:"bound"`
	Released float64  `json:"released"`
	// ReleasedInUse is the part of Released that the state shows to be in use.
	ReleasedInUse float64 `json:"released_in_use"`
	// EndedSooner is what is kept for now, and given an earlier end.
	EndedSooner float64 `json:"ended_sooner"`
}

// Moment is a pool at an instant that its own figures would hide.
type Moment struct {
	// Kind is first_over, peak, first_change or first_addition.
	Kind string `json:"kind"`
	// From is its date, if that is after the plan's timestamp.
	From   string  `json:"from,omitempty"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Over   float64 `json:"over"`
}

// Holder is a resource, an owner or account in other states, or a number of Others.
type Holder struct {
	Plan    string `json:"plan,omitempty"`
	Address string `json:"address,omitempty"`
	// Adds says that the plan adds to the pool with it.
	Adds bool `json:"adds,omitempty"`
	// Source is held_elsewhere, capacity_reservations or inventory for what other states hold.
	Source  string  `json:"source,omitempty"`
	Owner   string  `json:"owner,omitempty"`
	Account string  `json:"account,omitempty"`
	Others  int     `json:"others,omitempty"`
	Amount  float64 `json:"amount"`
}

// SliceMove is a capacity_topology whose slices change size.
type SliceMove struct {
	Plan    string `json:"plan,omitempty"`
	Address string `json:"address"`
	// A Sensitive one gives nothing but its place.
	Sensitive bool `json:"sensitive,omitempty"`
	// Pool is the Key of its source's pool, if that is known.
	Pool    string        `json:"pool,omitempty"`
	Unit    string        `json:"unit,omitempty"`
	Changes []SliceChange `json:"changes,omitempty"`
	// ToSource is what the source gains. It is nil if a size is not known until apply.
	ToSource *float64 `json:"to_source,omitempty"`
}

// SliceChange is one slice's size. Slice is empty where not even the names are known until apply.
type SliceChange struct {
	Slice  string  `json:"slice"`
	Before float64 `json:"before"`
	// After is nil if it is not known until apply.
	After *float64 `json:"after"`
}
