package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// What an apply says of a search that did not reach its target.

// byPlace has a line for each place: what it gave, and why no more.
func (s *search) byPlace(counts map[place]int) string {
	var lines []string
	for _, at := range s.want.places() {
		var limit string
		switch s.answers[at] {
		case noCapacity:
			limit = "AWS has no more"
		case noQuota:
			limit = fmt.Sprintf("more would exceed the account's quota (%v)", s.reasons[at])
		case notOffered, refused:
			limit = fmt.Sprintf("AWS refused (%v)", s.reasons[at])
		case busy:
			limit = "its reservation is not active, or is lent, so it cannot grow"
		case stopped:
			limit = "the search stopped here"
		default:
			continue
		}
		if counts[at] == 0 && s.answers[at] == noCapacity {
			lines = append(lines, fmt.Sprintf("  %s: %s", at, s.noneInWords()))
		} else {
			lines = append(lines, fmt.Sprintf("  %s: %d, and %s", at, counts[at], limit))
		}
	}
	return strings.Join(lines, "\n")
}

// noneInWords claims no more than the search has learnt. It does not ask for what it could not keep.
func (s *search) noneInWords() string {
	if s.want.MinCount > 1 || s.want.SingleZone {
		return "AWS has none, or too few"
	}
	return "AWS has none"
}

func (s *search) had(wanted answer) bool {
	return slices.ContainsFunc(s.want.places(), func(at place) bool { return s.answers[at] == wanted })
}

// wasOnlyRefused is true if nothing that went wrong was about capacity or quota, so that trying later will not help.
func (s *search) wasOnlyRefused() bool {
	return (s.had(notOffered) || s.had(refused)) && !s.had(noCapacity) && !s.had(noQuota)
}

func (s *search) remedy() string {
	switch {
	case s.wasOnlyRefused(), s.had(refused):
		return "Check the types, the zones and the permissions."
	case s.had(noQuota):
		return "Ask for more in Service Quotas, or cancel idle reservations, which count against a quota too."
	case s.want.KeepTrying > 0:
		return "To widen the search, add zones or types."
	}
	return "To widen the search, add zones or types. To go on trying within one apply, set keep_trying_for."
}

// nothingHeld is for a search that ends with nothing.
func (s *search) nothingHeld() *reservation.Problem {
	summary := "AWS has no capacity"
	switch {
	case s.wasOnlyRefused(), s.had(refused):
		summary = "AWS refused the purchase"
	case s.had(noQuota):
		summary = "The account's quota is too low"
	case s.want.MinCount > 1:
		summary = "AWS has too little capacity"
	}
	result := "Nothing was bought."
	if s.most > 0 {
		result = fmt.Sprintf("It reached %d, and gave them back. AWS bills at least a minute for each.", s.most)
	}
	remedy := s.remedy()
	if s.want.MinCount > 1 && !s.wasOnlyRefused() {
		remedy += " To keep fewer, lower min_count."
	}
	return reservation.Problemf("instance_count", fmt.Sprintf("%s (%q)", summary, s.want.Name),
		"The fill could not get %s, so it holds nothing. %s\n\n%s\n\n%s",
		s.leastInWords(), result, s.byPlace(s.found), remedy)
}

func (s *search) leastInWords() string {
	if s.want.MinCount > 1 {
		return fmt.Sprintf("its min_count of %d", s.want.MinCount)
	}
	return "any of the " + instances(s.want.Count, s.want.InstanceTypes) + " that it asked for"
}

// report warns of a fill that holds something, and not all that it asked for.
func (s *search) report() {
	held, subject := s.Record.Held(), s.Record.subject()
	summary := fmt.Sprintf("%s holds %d of the %d instances asked for", s.Record.ID, held, s.want.Count)
	_, isUnsure := errors.AsType[*reservation.UnsureError](s.failure)
	switch {
	case isUnsure:
		s.warn("", summary, "%s is in the state, and asked for no more, since %v.\n\n"+
			"Nothing needs buying again. If that purchase went through, the next plan finds it.", subject, s.failure)
	case s.failure != nil:
		s.warn("", summary, "%s is in the state, with all that it bought. The search ended early: %v.\n\n"+
			"Nothing needs buying again. The next plan shows how it stands.", subject, s.failure)
	case s.missing() > 0:
		s.warn("instance_count", summary, "%s keeps what it got.\n\n%s\n\nEach later apply asks for the other %d. %s",
			subject, s.byPlace(s.heldByPlace()), s.missing(), s.remedy())
	case s.had(notOffered), s.had(refused):
		s.warn("", "AWS refused a type or a zone of "+s.Record.ID, "%s is full all the same.\n\n%s", subject, s.byPlace(s.heldByPlace()))
	}
	if held > 0 && s.Record.isBelowMinimum(s.want.Spec) {
		reason := "The apply could not finish, so it has not given them back. The next one tops it up, or gives them back."
		if s.keepsStart {
			reason = "Instances run in it, so it keeps them. Once they have stopped, an apply that cannot reach min_count gives them back."
		}
		s.warn("min_count", s.Record.ID+" is below min_count",
			"%s holds %d, which are billed, and min_count is %d. %s", subject, held, s.want.MinCount, reason)
	}
}

func (s *search) logWait(ctx context.Context, pause time.Duration) {
	tflog.Info(ctx, fmt.Sprintf("%s holds %d of %d, and asks again in %s", s.Record.subject(), s.Record.Held(), s.want.Count, pause))
}

// refusal is for a fill in the state that AWS would not sell to, for a reason that is neither capacity nor quota.
func (s *search) refusal() error {
	return reservation.Problemf("", "AWS refused the purchase",
		"%s asked for %d more. It holds %d, as it did before.\n\n%s\n\n"+
			"Check the types, the zones and the permissions, and apply again. To stop asking, lower instance_count to what is held.",
		s.Record.subject(), s.missing(), s.Record.Held(), s.byPlace(s.heldByPlace()))
}

func (s *search) heldByPlace() map[place]int {
	held := map[place]int{}
	for _, m := range s.Record.Members {
		held[s.want.placeOf(m)] += m.Held()
	}
	return held
}
