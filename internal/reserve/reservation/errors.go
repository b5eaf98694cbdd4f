package reservation

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// Problem is a refusal or a warning that says what happened, whether money moved, and what to do.
type Problem struct {
	Summary, Detail string
	// Argument is the one to edit, if there is one.
	Argument string
}

func (p *Problem) Error() string { return p.Summary + ": " + p.Detail }

// Problemf returns a Problem.
func Problemf(argument, summary, format string, args ...any) *Problem {
	return &Problem{Summary: summary, Detail: fmt.Sprintf(format, args...), Argument: argument}
}

// NotedError is an error with a paragraph on what else has happened.
type NotedError struct {
	Err  error
	Note string
}

func (e *NotedError) Error() string { return e.Err.Error() + "\n\n" + e.Note }

func (e *NotedError) Unwrap() error { return e.Err }

// WithNote adds a note to an error, if there are both.
func WithNote(err error, note string) error {
	if err == nil || note == "" {
		return err
	}
	return &NotedError{Err: err, Note: note}
}

// DuplicateError means that a live reservation already has the name.
type DuplicateError struct {
	Existing Reservation
	// Withdrawn is the ID of this create's own reservation, if it was made and then cancelled.
	Withdrawn string
	// InSlices is how many more instances the existing one holds in its slices.
	InSlices int
	// InFill is how many instances its fill holds, if it is part of one.
	InFill int
}

func (e *DuplicateError) Error() string {
	if id := e.Existing.FillID(); id != "" {
		return fmt.Sprintf("%s (a fill that holds %s) already has the name %q",
			id, Plural(e.InFill, "instance"), e.Existing.Name())
	}
	size := fmt.Sprintf("%d x %s", e.Existing.Size()+e.InSlices, e.Existing.InstanceType)
	if e.InSlices > 0 {
		size += " with its slices"
	}
	return fmt.Sprintf("%s (%s, %s) already has the name %q", e.Existing.ID, size, e.Existing.State, e.Existing.Name())
}

// UnsureError means that a purchase was sent, and neither an answer nor a listing showed what came of it.
type UnsureError struct {
	Name  string
	Cause error
}

func (e *UnsureError) Error() string {
	return fmt.Sprintf("a purchase for %q was sent, and its outcome is not known (%v)", e.Name, e.Cause)
}

func lacksCapacity(err error) bool {
	return awsconfig.Classify(awsconfig.Code(err)) == awsconfig.Capacity
}

func lacksQuota(err error) bool {
	code := awsconfig.Code(err)
	return code == "VcpuLimitExceeded" || code == "InstanceLimitExceeded"
}

// shortage tells a lack of capacity from a lack of quota, since their remedies differ.
func shortage(err error, shape Shape, count int) error {
	zone := shape.Zone
	if zone == "" {
		zone = shape.ZoneID
	}
	switch {
	case lacksCapacity(err):
		later := "capacity_future_reservation"
		if soldInBlocks(shape.InstanceType) {
			later = "capacity_block"
		}
		return Problemf("instance_count", "AWS has no capacity",
			"AWS cannot supply %d x %s in %s now. This is a lack of capacity, not of quota. Nothing was bought.\n\n"+
				"Try another zone, fewer instances or another type, try again later, or book ahead with %s. "+
				"To take what there is now, in several zones or types, and ask for the rest later, use capacity_fill.",
			count, shape.InstanceType, zone, later)
	case lacksQuota(err):
		size := ""
		if known, ok := catalog.Lookup(shape.InstanceType); ok {
			size = fmt.Sprintf(" (%d vCPUs)", known.VCPUs*count)
		}
		return Problemf("instance_count", "The account's quota is too low",
			"%d x %s%s would exceed a quota. This is not a lack of capacity, so another zone will not help. Nothing was bought.\n\n"+
				"Ask for more in Service Quotas, or cancel idle reservations, which count against it too.\n\n%v", count, shape.InstanceType, size, awsconfig.Brief(err))
	}
	return awsconfig.Brief(err)
}
