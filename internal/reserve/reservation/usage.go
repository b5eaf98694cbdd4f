package reservation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Usage is how many instances run in some reservations, by ARN. Idle ones are left out.
type Usage map[string]int

// Usage is that of some reservations in a listing.
func (l Listing) Usage(arns []string) Usage {
	usage := Usage{}
	for _, arn := range arns {
		if used := l.Find(arn).Used(); used > 0 {
			usage[arn] = used
		}
	}
	return usage
}

// Withdrawal is a change after which instances can no longer be launched into some reservations in the way they were:
// they leave a share or a group. The reservations themselves stay.
type Withdrawal struct {
	// Subject is the share or the group.
	Subject string
	ARNs    []string
	// MaybeARNs are withdrawn or not by a value that is not known until apply.
	MaybeARNs []string
	// Consequence is a sentence on what becomes of the instances.
	Consequence  string
	ProtectInUse bool
}

// Decide warns of the reservations that are in use, or refuses.
func (w Withdrawal) Decide(usage Usage) Verdict {
	var verdict Verdict
	if running, list := usage.within(w.ARNs); running > 0 {
		verdict.InUse(w.ProtectInUse, w.Subject+" is in use", "This withdraws reservations with %s running:\n\n%s\n\n%s",
			Plural(running, "instance"), list, w.Consequence)
	}
	if running, list := usage.within(w.MaybeARNs); running > 0 {
		verdict.MayBeInUse(w.ProtectInUse, "", w.Subject+" is in use, and its change is not known until apply",
			"This may withdraw reservations with %s running:\n\n%s\n\n%s", Plural(running, "instance"), list, w.Consequence)
	}
	return verdict
}

// DecideInPlace is Decide for a share or a group that stays, unless Terraform replaces it.
func (w Withdrawal) DecideInPlace(usage Usage) Verdict {
	verdict := w.Decide(usage)
	running, _ := usage.within(slices.Collect(maps.Keys(usage)))
	verdict.IfReplaced = fmt.Sprintf("all its reservations are withdrawn first, with %s running", Plural(running, "instance"))
	return verdict
}

// within counts the instances in some reservations, and lists the busy ones.
func (u Usage) within(arns []string) (running int, list string) {
	var lines []string
	for _, arn := range slices.Sorted(maps.Keys(u)) {
		if slices.Contains(arns, arn) {
			running += u[arn]
			lines = append(lines, fmt.Sprintf("  %s: %d", arn, u[arn]))
		}
	}
	return running, strings.Join(lines, "\n")
}

// CheckProtection stops a protected withdrawal of what is in use now. It is for when the plan's usage is not known.
func (c *Client) CheckProtection(ctx context.Context, w Withdrawal) error {
	if !w.ProtectInUse {
		return nil
	}
	_, err := c.readProtected(ctx, w)
	return err
}

// readProtected reads what a withdrawal takes away, and refuses if that is protected and in use.
// It returns the listing with a refusal too.
func (c *Client) readProtected(ctx context.Context, w Withdrawal) (Listing, error) {
	listing, err := c.ByID(ctx, w.ARNs...)
	if err != nil {
		return Listing{}, err
	}
	return listing, w.Decide(listing.Usage(w.ARNs)).Err()
}

// CheckWithdrawal holds a withdrawal against what runs now, just before it is made. It stops one that is in use,
// if that is protected or the plan saw it idle. It returns the plan's usage with what it has read, even with an error.
func (c *Client) CheckWithdrawal(ctx context.Context, w Withdrawal, planned Usage) (Usage, error) {
	if len(w.ARNs) == 0 {
		return planned, nil
	}
	listing, err := c.readProtected(ctx, w)
	now := listing.Usage(w.ARNs)
	latest := Usage{}
	maps.Copy(latest, planned)
	maps.Copy(latest, now)
	if err != nil {
		return latest, err
	}
	for _, arn := range slices.Sorted(maps.Keys(now)) {
		if planned[arn] == 0 {
			return latest, NoLongerEmpty(listing.Find(arn).ID, now[arn])
		}
	}
	return latest, nil
}
