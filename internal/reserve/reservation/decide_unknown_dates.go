package reservation

import (
	"fmt"
	"strings"
)

// Terraform shows a destroy nothing of the configuration, only what the plan has left for it. So a date that the plan
// did not know could be checked only after the old reservation is cancelled, when a refusal would leave neither.

// bookingDates are the arguments of a request that CheckDates reads.
var bookingDates = []string{"start_date", "end_date"}

// NoteUnknown records the arguments that are not known until apply.
func (w *Wanted) NoteUnknown(arguments []string) {
	w.Unknown = arguments
	w.Purchase.Complete = len(arguments) == 0
	// A block is never cancelled, so its replacement loses nothing by a late refusal.
	if w.Purchase.Request == nil {
		return
	}
	for _, argument := range bookingDates {
		if w.unknown(argument) {
			w.Purchase.UnknownDates = append(w.Purchase.UnknownDates, argument)
		}
	}
}

// checkDatesAreKnown stops the plan of a replacement that must cancel first, and warns of one that may.
func (d *Decision) checkDatesAreKnown(q Question) {
	old, purchase := q.Have.Seen, q.Want.Purchase
	if len(purchase.UnknownDates) == 0 {
		return
	}
	argument := purchase.UnknownDates[0]
	summary := "The replacement of " + old.ID + " has a date that is not known until apply"
	// The name is free only once the old one is cancelled, so this cannot be create_before_destroy.
	if q.keepsName() {
		d.Refuse(argument, summary, "%s is left as it is. %s", old.ID, purchase.unknownDatesAdvice())
		return
	}
	d.Warn(argument, summary, "Without create_before_destroy, the apply stops before it cancels %s. %s",
		old.ID, purchase.unknownDatesAdvice())
}

func (p Purchase) unknownDatesAdvice() string {
	return fmt.Sprintf("The new %s cannot be checked before the cancellation, "+
		"and a date that AWS refuses would leave you with neither reservation.\n\n"+
		"Make it known when planning: apply what it comes from first, with -target, "+
		"or use plantimestamp() for timestamp(). "+
		"Or buy first, with create_before_destroy and a new name.", strings.Join(p.UnknownDates, " and "))
}
