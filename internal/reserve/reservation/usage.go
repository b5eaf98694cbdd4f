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
	// Consequence is a sentence on what becomes of the instances.
	Consequence  string
	ProtectInUse bool
}

// Decide warns of the reservations that are in use, or refuses.
func (w Withdrawal) Decide(usage Usage) Verdict {
	var (
		verdict Verdict
		lines   []string
		running int
	)
	for _, arn := range slices.Sorted(maps.Keys(usage)) {
		if slices.Contains(w.ARNs, arn) {
			running += usage[arn]
			lines = append(lines, fmt.Sprintf("  %s: %d", arn, usage[arn]))
		}
	}
	if running > 0 {
		verdict.InUse(w.ProtectInUse, w.Subject+" is in use", "This withdraws reservations with %s running:\n\n%s\n\n%s",
			Plural(running, "instance"), strings.Join(lines, "\n"), w.Consequence)
	}
	return verdict
}

// CheckWithdrawal holds a protected withdrawal against what runs now, just before it is made.
func (c *Client) CheckWithdrawal(ctx context.Context, w Withdrawal) error {
	if !w.ProtectInUse || len(w.ARNs) == 0 {
		return nil
	}
	listing, err := c.ByID(ctx, w.ARNs...)
	if err != nil {
		return err
	}
	return w.Decide(listing.Usage(w.ARNs)).Err()
}
