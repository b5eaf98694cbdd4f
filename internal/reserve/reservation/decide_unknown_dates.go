package reservation

// Terraform shows a destroy nothing of the configuration, only what the plan has left for it. So a date that the plan
// did not know could be checked only after the old reservation is cancelled, when a refusal would leave neither.

const (
	uncheckedDate = "The new %s cannot be checked before the cancellation, " +
		"and a date that AWS refuses would leave you with neither reservation.\n\n"
	makeTheDateKnown = "Make it known when planning: apply what it comes from first, with -target, " +
		"or use plantimestamp() for timestamp(). " +
		"Or buy first, with create_before_destroy and a new name."
)

// NoteUnknown records the arguments that are not known until apply.
func (w *Wanted) NoteUnknown(arguments []string) {
	w.Unknown = arguments
	w.Purchase.Complete = len(arguments) == 0
	// A block is never cancelled, so its replacement loses nothing by a late refusal.
	w.Purchase.UnknownStart = w.Purchase.Request != nil && w.unknown("start_date")
}

// checkDatesAreKnown stops the plan of a replacement that must cancel first for an unknown start, which has to fall
// in a narrow window. Nearly any end will do, so an unknown end is only a warning.
func (d *Decision) checkDatesAreKnown(q Question) {
	old, purchase := q.Have.Seen, q.Want.Purchase
	summary := "The replacement of " + old.ID + " has a date that is not known until apply"
	switch {
	// The name is free only once the old one is cancelled, so this cannot be create_before_destroy.
	case purchase.UnknownStart && q.keepsName():
		d.Refuse("start_date", summary, "%s is left as it is. "+uncheckedDate+makeTheDateKnown, old.ID, "start_date")
	case purchase.UnknownStart:
		d.Warn("start_date", summary, "Without create_before_destroy, the apply stops before it cancels %s. "+
			uncheckedDate+makeTheDateKnown, old.ID, "start_date")
	case purchase.Request != nil && q.Want.unknown("end_date"):
		d.Warn("end_date", summary, uncheckedDate+makeTheDateKnown, "end_date")
	}
}
