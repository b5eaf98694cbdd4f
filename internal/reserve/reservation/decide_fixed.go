package reservation

import "fmt"

// These checks find the edits that AWS cannot make in place, and either refuse them or ask for a replacement.

const buyAgain = "To buy it again, set allow_replace = true, or run terraform taint on it. " +
	"(-replace alone cannot get past this error.)"

func (d *Decision) checkFixed(q Question) {
	seen, want := q.Have.Seen, q.Want
	for _, change := range want.FixedChanges {
		switch {
		case want.AllowReplace:
			d.Replace = append(d.Replace, change.Argument)
		case want.unknown(change.Argument):
			d.Warn(change.Argument, change.Argument+" is not known until apply",
				"It cannot change in place. If it is still %s, %s is kept. If not, the apply stops, and changes nothing of it.",
				change.Was, seen.subject())
		case !seen.State.Live() && q.Refreshed:
			d.Replace = append(d.Replace, change.Argument)
		default:
			d.Refuse(change.Argument, "This cannot change in place", "Changing %s from %s would %s.\n\n"+
				"Set it back, or add a second resource and remove this one once that is active. "+
				"To replace it all the same, set allow_replace = true.", change.Argument, change.Was, costOfReplacing(seen))
		}
	}
}

func costOfReplacing(seen Standing) string {
	switch {
	case !seen.State.Live():
		return fmt.Sprintf("buy new capacity in place of %s, which has ended", seen.ID)
	case seen.Kind == Block:
		return fmt.Sprintf("buy a second block, while %s stays paid for", seen.ID)
	}
	return fmt.Sprintf("cancel %s and ask for new capacity, which AWS may refuse", seen.ID)
}

// replaceOrRefuse is for an argument whose new value, and not just any change, is what needs a replacement.
func (d *Decision) replaceOrRefuse(q Question, refusal *Problem) {
	switch {
	case len(d.Replace) > 0:
	case !q.Want.AllowReplace:
		d.Refusals = append(d.Refusals, refusal)
	case q.Refreshed:
		d.Replace = append(d.Replace, refusal.Argument)
	default:
		d.Refuse(refusal.Argument, "This needs a replacement that the plan did not show",
			"The new %s can only be had by replacing %s. Nothing was changed. "+
				"Plan again, with a refresh, and with a value that is known when planning.", refusal.Argument, q.Have.Seen.ID)
	}
}

func (d *Decision) checkStart(q Question) {
	have, start := q.Have, q.Want.Start
	if q.Kind != Future || q.Want.unknown("start_date") || SameTime(start, have.Start) {
		return
	}
	edited := !SameTime(start, have.Asked.Start)
	// After an import the configured start is not known, and the real one may be seconds or days off.
	mayBeTheOriginal := have.Asked.Start.IsZero() || SameTime(start, have.Seen.Start)
	final := have.Seen.StartIsFinal()
	switch {
	case final && (!edited || mayBeTheOriginal):
		d.KeepStart = true
	case final:
		d.replaceOrRefuse(q, Problemf("start_date", "The start can no longer move",
			"%s is %s, and only a scheduled request can be postponed. Set start_date back to %s.\n\n"+
				"To cancel it and make a new request, set allow_replace = true.", have.Seen.ID, have.Seen.State, stamp(have.Start)))
	case start.After(have.Start):
	case !edited:
		d.Refuse("start_date", "The start was postponed outside",
			"%s now starts on %s, and AWS never moves a start earlier. Set start_date to that.", have.Seen.ID, stamp(have.Start))
	default:
		d.replaceOrRefuse(q, Problemf("start_date", "This cannot change in place",
			"AWS moves a start only later. Changing start_date from %q would %s.\n\n"+
				"Set it back, or add a second resource and remove this one once that is scheduled. "+
				"To replace it all the same, set allow_replace = true.", stamp(have.Start), costOfReplacing(have.Seen)))
	}
}

// checkRevival finds an edit that asks for more of a purchase that has ended. Only recording it would be false comfort.
// Each value is compared with the last one applied too, since the state may hold a change that was made outside.
func (d *Decision) checkRevival(q Question) {
	have, want := q.Have, q.Want
	laterEnd := EndsLater(want.End, have.End) && EndsLater(want.End, have.Asked.End)
	endsInFuture := want.End.IsZero() || want.End.After(q.Now)
	laterStart := want.Start.After(have.Start) && want.Start.After(have.Asked.Start) && want.Start.After(q.Now)
	var argument string
	switch {
	case q.Kind == Block && want.ExtensionDays > max(have.ExtensionDays, have.Asked.ExtensionDays):
		argument = "extension_days"
	case q.Kind == Block:
		return
	case laterEnd && endsInFuture && !want.unknown("end_date"):
		argument = "end_date"
	case want.Count > max(have.Terms.Count, have.Asked.Count):
		argument = "instance_count"
	case q.Kind == Future && laterStart:
		argument = "start_date"
	default:
		return
	}
	d.replaceOrRefuse(q, Problemf(argument, "This edit cannot take effect",
		"%s %s, so a new %s would hold nothing. Set it back, or remove the resource.\n\n%s",
		have.Seen.subject(), endings[have.Seen.State], argument, buyAgain))
}
