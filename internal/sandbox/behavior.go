package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Behavior is how the sandbox answers. The zero value is a prompt and generous AWS that follows the user guide.
type Behavior struct {
	// Capacity limits what can be reserved, and launched outside reservations. Where no entry applies there is no limit.
	Capacity []Capacity `json:"capacity"`
	// VCPUQuota limits each account's reservations in a region, blocks aside. 0 is no limit.
	VCPUQuota int `json:"vcpu_quota"`
	// Organization lists the accounts of the one organization. The first is its management account.
	Organization []string `json:"organization"`
	// AccountNames are by account ID.
	AccountNames map[string]string `json:"account_names"`
	// Suspended accounts are listed as such, and no role in them can be assumed.
	Suspended []string `json:"suspended"`
	// Regions are those that DescribeRegions lists: us-east-1 and us-west-2 by default. Any region answers.
	Regions []string `json:"regions"`

	// ImagePlatforms gives the platform of each image ID that is not Linux/UNIX.
	ImagePlatforms map[string]string `json:"image_platforms"`

	// LatencyMS delays every call by that many milliseconds of real time.
	LatencyMS int `json:"latency_ms"`

	// LagReads is the most listings for which a change can stay unseen.
	LagReads    int `json:"lag_reads"`
	MaxPageSize int `json:"max_page_size"`
	// ListEndedDays is how long an expired or cancelled reservation stays listed. 0 is for ever.
	ListEndedDays int `json:"list_ended_days"`

	CreatePending         bool `json:"create_pending"`
	CreateFailsLater      bool `json:"create_fails_later"`
	DeclineRequests       bool `json:"decline_requests"`
	GrantedCommitmentDays int  `json:"granted_commitment_days"`
	DelayDelivery         bool `json:"delay_delivery"`
	DeliverShort          int  `json:"deliver_short"`
	RejectDateChanges     bool `json:"reject_date_changes"`
	// With SlowPayment a payment takes an hour. Otherwise it settles once it has been seen pending.
	SlowPayment     bool `json:"slow_payment"`
	FailPayment     bool `json:"fail_payment"`
	SegmentedOffers bool `json:"segmented_offers"`
	// SameDayOffers adds two offers that start in 30 minutes: one shorter than asked, and one longer.
	SameDayOffers bool `json:"same_day_offers"`
	// FirstOfferDays is the fewest days from now at which the other offers start.
	FirstOfferDays int `json:"first_offer_days"`

	FailShares bool `json:"fail_shares"`
	// ShareDelayMinutes is how long an association stays ASSOCIATING.
	ShareDelayMinutes int `json:"share_delay_minutes"`
	// AccessDelayMinutes is how long a consumer sees a share before it sees the share's resources.
	AccessDelayMinutes int `json:"access_delay_minutes"`

	// NotEnrolled is for Cost Optimization Hub and Compute Optimizer.
	NotEnrolled bool `json:"not_enrolled"`

	// Otherwise names the points on which to take the other side, where AWS's sources conflict or are silent.
	Otherwise []Doubt `json:"otherwise"`
}

// Capacity is how many instances of a type can be reserved in all. Zone is a zone ID, or empty for each zone.
type Capacity struct {
	InstanceType string `json:"instance_type"`
	Zone         string `json:"zone"`
	Instances    int    `json:"instances"`
}

var zoneID = regexp.MustCompile(`^[a-z]+\d+-az\d+$`)

// validate refuses an entry that could never apply, since the pool that it was meant for would have no limit.
func (limit Capacity) validate() error {
	switch {
	case vcpus(limit.InstanceType) == 0:
		return fmt.Errorf("capacity has the instance_type %q: name a type, such as p5.48xlarge", limit.InstanceType)
	case limit.Zone != "" && !zoneID.MatchString(limit.Zone):
		return fmt.Errorf("capacity has the zone %q: use a zone ID, such as use1-az1, or leave it out", limit.Zone)
	case limit.Instances < 0:
		return fmt.Errorf("capacity has %d instances of %s: use 0 or more", limit.Instances, limit.InstanceType)
	}
	return nil
}

// UnmarshalJSON starts from nothing. Otherwise an entry would keep the zone of the one that it replaces.
func (limit *Capacity) UnmarshalJSON(data []byte) error {
	type fields Capacity
	*limit = Capacity{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(limit))
}

// Doubt is a point on which AWS could behave in two ways. Each name says the way that is not the default.
type Doubt string

// The doubts.
const (
	NoUOrXRequests          Doubt = "no_u_or_x_requests"
	ScheduledEndIsFixed     Doubt = "scheduled_end_is_fixed"
	FreeCancelNeedsQuote    Doubt = "free_cancel_needs_quote"
	FreeQuoteIsAnError      Doubt = "free_quote_is_an_error"
	NoShrinkInCommitment    Doubt = "no_shrink_in_commitment"
	PostponeNeedsStartDate  Doubt = "postpone_needs_start_date"
	PostponeRefusesDate     Doubt = "postpone_refuses_start_date"
	UnknownIDListsNothing   Doubt = "unknown_id_lists_nothing"
	StateErrorsAreGeneric   Doubt = "state_errors_are_generic"
	OnlyFreeSlotsMove       Doubt = "only_free_slots_move"
	SplitStartsPending      Doubt = "split_starts_pending"
	LoanStaysInTotal        Doubt = "loan_stays_in_total"
	UnsharingFreesSlots     Doubt = "unsharing_frees_slots"
	GroupsRefuseOtherKinds  Doubt = "groups_refuse_other_kinds"
	EndedMembersLeaveGroups Doubt = "ended_members_leave_groups"
	DeliveryRestampsStart   Doubt = "delivery_restamps_start"
	OneModificationAtATime  Doubt = "one_modification_at_a_time"
	FreeQuoteHasNoTerms     Doubt = "free_quote_has_no_terms"
	EndedShowNoCount        Doubt = "ended_show_no_count"
)

// Doubts lists every Doubt.
var Doubts = []Doubt{
	NoUOrXRequests, ScheduledEndIsFixed, FreeCancelNeedsQuote, FreeQuoteIsAnError, NoShrinkInCommitment,
	PostponeNeedsStartDate, PostponeRefusesDate, UnknownIDListsNothing, StateErrorsAreGeneric, OnlyFreeSlotsMove,
	SplitStartsPending, LoanStaysInTotal, UnsharingFreesSlots, GroupsRefuseOtherKinds, EndedMembersLeaveGroups,
	DeliveryRestampsStart, OneModificationAtATime, FreeQuoteHasNoTerms, EndedShowNoCount,
}

func (b Behavior) validate() error {
	for _, doubt := range b.Otherwise {
		if !slices.Contains(Doubts, doubt) {
			return fmt.Errorf("otherwise has %q: use any of %s", doubt, Doubts)
		}
	}
	for _, account := range slices.Concat(b.Organization, b.Suspended) {
		if !accountID.MatchString(account) {
			return fmt.Errorf("%q is not an account ID: use 12 digits", account)
		}
	}
	for image, platform := range b.ImagePlatforms {
		if !slices.Contains(platforms, platform) {
			return fmt.Errorf("image_platforms gives %q the platform %q: use one of %q", image, platform, platforms)
		}
	}
	for _, limit := range b.Capacity {
		if err := limit.validate(); err != nil {
			return err
		}
	}
	least := min(b.VCPUQuota, b.LagReads, b.MaxPageSize, b.ListEndedDays, b.GrantedCommitmentDays, b.DeliverShort,
		b.FirstOfferDays, b.ShareDelayMinutes, b.AccessDelayMinutes, b.LatencyMS)
	if least < 0 {
		return fmt.Errorf("no number may be negative: %+v", b)
	}
	return nil
}

func (s *Sandbox) otherwise(doubt Doubt) bool { return slices.Contains(s.behavior.Otherwise, doubt) }

// Behave changes the behavior. What was due under the old one happens first.
func (s *Sandbox) Behave(change func(*Behavior)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catchUp(s.now())
	change(&s.behavior)
	// The change may free what was waiting, such as a delayed delivery.
	s.nextDeadline = time.Time{}
	s.catchUp(s.now())
}

// Advance moves the clock forward, and returns the new time. A minute is enough for listings to stop lagging.
func (s *Sandbox) Advance(by time.Duration) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offset += by
	if by >= time.Minute {
		for _, r := range s.reservations {
			r.staleUntil = 0
		}
	}
	s.catchUp(s.now())
	return s.now()
}
