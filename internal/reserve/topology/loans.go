package topology

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// lentError is a refusal that lasts only as long as a loan.
type lentError struct {
	*Refusal
	lenderID string
}

func (e *lentError) Unwrap() error { return e.Refusal }

// plan is Plan for a family in which some reservations may lend. A plan and an apply both go by it.
func (r Record) plan(parts []Part) ([]Step, error) {
	steps, err := Plan(parts)
	var touched []string
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		// Lent slots are not free, and stopping instances would not make them so.
		touched = append(touched, refusal.Slice)
	}
	for _, step := range steps {
		touched = append(touched, parts[step.From].Name, parts[step.To].Name)
	}
	for _, name := range touched {
		if lent := r.checkNotLent(name); lent != nil {
			return nil, lent
		}
	}
	return steps, err
}

// checkNotLent takes a slice's name, or none for the source.
func (r Record) checkNotLent(name string) error {
	member := r.Slices[name]
	wayOut := "Remove its capacity_loan first, and apply again once that is gone"
	if name == "" {
		member = r.Source
		wayOut += ". To have both, then add the loan back with depends_on = [capacity_topology.NAME], " +
			"so that it is made after the slices and taken back before them"
	}
	if member.Lent == 0 {
		return nil
	}
	// Under create_before_destroy a loan goes after any change to its source, and that can wait for this topology.
	wayOut += ". If the apply stops here before it gets to a loan that you have removed, " +
		"apply that alone, with -target=capacity_loan.NAME"
	if member.LoanID != "" {
		wayOut += fmt.Sprintf(". If no state has the loan, first give it a capacity_loan, imported by the ID %q", member.LoanID)
	}
	refusal := &Refusal{name, "has lent slots, and AWS does not say how a split or move treats those", wayOut}
	return &lentError{Refusal: refusal, lenderID: member.ID}
}

// readPastLoans reads the family. Where a loan is in the way, it waits in case this apply is taking that back.
func (w *work) readPastLoans(ctx context.Context, expected func(reservation.Family) bool) (err error) {
	awaited := map[string]bool{}
	for {
		w.family, err = w.Reservations.Steady(ctx, w.known.ref(), expected)
		if err != nil || !w.family.State.Live() {
			return err
		}
		record := w.observed()
		_, refusal := record.plan(record.parts(w.counts))
		lent, inTheWay := errors.AsType[*lentError](refusal)
		if !inTheWay || awaited[lent.lenderID] {
			return nil
		}
		awaited[lent.lenderID] = true
		if err := w.Reservations.AwaitTakeBack(ctx, lent.lenderID); err != nil {
			return err
		}
	}
}
