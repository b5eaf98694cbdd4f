package lifecycle_test

import (
	"fmt"
	"math/bits"
	"slices"

	"pgregory.net/rapid"
)

// step is one thing that a user, a colleague or AWS does. Its numbers choose among whatever exists at the time,
// so it still makes sense when the steps before it are dropped. A step that finds nothing to act on is skipped.
type step struct {
	kind string
	// target picks the resource or reservation, and size the amount or variant. Both are from 0 to 7.
	target, size int
}

type sequence []step

// GoString keeps rapid's log short. The failure's story is printed after it.
func (s sequence) GoString() string { return fmt.Sprintf("%d steps", len(s)) }

// within reports whether dropping some of another sequence's steps gives steps of these kinds.
func (s sequence) within(other sequence) bool {
	for _, each := range other {
		if len(s) > 0 && s[0].kind == each.kind {
			s = s[1:]
		}
	}
	return len(s) == 0
}

// action is a kind of step. Its function says what it did, or nothing if it did not apply.
type action struct {
	kind   string
	weight int
	do     func(w *world, s step) string
}

var actions = slices.Concat(doubts, additions, edits, outsideChanges, conditions, commands)

var (
	planStep    = step{kind: "save a plan"}
	applyStep   = step{kind: "apply"}
	destroyStep = step{kind: "destroy"}
)

// uniform draws from 0 to limit-1 bit by bit, because rapid's integers favour small values.
func uniform(t *rapid.T, limit int) int {
	drawn := 0
	for range bits.Len(uint(limit - 1)) {
		drawn *= 2
		if rapid.Bool().Draw(t, "bit") {
			drawn++
		}
	}
	return drawn % limit
}

func stepsOf(least, most int, from ...[]action) *rapid.Generator[[]step] {
	var kinds []string
	for _, each := range slices.Concat(from...) {
		kinds = append(kinds, slices.Repeat([]string{each.kind}, each.weight)...)
	}
	// Repeating the list evens out the remainder in uniform.
	kinds = slices.Repeat(kinds, 8)
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		return step{kind: kinds[uniform(t, len(kinds))], target: uniform(t, 8), size: uniform(t, 8)}
	}), least, most)
}

var (
	doubtSteps     = stepsOf(0, 4, doubts)
	purchaseSteps  = stepsOf(1, 2, purchaseAdditions)
	additionSteps  = stepsOf(0, 3, arrangementAdditions, conditions[:1])
	changeSteps    = stepsOf(0, 5, additions, edits, outsideChanges, conditions)
	meanwhileSteps = stepsOf(0, 3, outsideChanges)
)

// roundsOf draws some changes, and then mostly an apply.
func roundsOf(changeSteps, meanwhileSteps *rapid.Generator[[]step]) *rapid.Generator[[]step] {
	return rapid.Custom(func(t *rapid.T) []step {
		steps := changeSteps.Draw(t, "changes")
		command := uniform(t, 16)
		meanwhile := meanwhileSteps.Draw(t, "meanwhile")
		switch {
		case command == 0:
			return steps
		case command < 12:
			return append(steps, applyStep)
		case command < 15:
			return slices.Concat(steps, []step{planStep}, meanwhile, []step{applyStep})
		}
		return append(steps, destroyStep)
	})
}

var rounds = roundsOf(changeSteps, meanwhileSteps)

var sequences = rapid.Custom(func(t *rapid.T) sequence {
	opening := slices.Concat(doubtSteps.Draw(t, "doubts"), purchaseSteps.Draw(t, "buy"), additionSteps.Draw(t, "add"))
	later := rapid.SliceOfN(rounds, 0, 8).Draw(t, "rounds")
	return slices.Concat(opening, []step{applyStep}, slices.Concat(later...))
})

// pick returns the zero value if there is nothing to pick from.
func pick[T any](from []T, number int) T {
	if len(from) == 0 {
		var nothing T
		return nothing
	}
	return from[number%len(from)]
}

func those[T any](from []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(from), func(each T) bool { return !wanted(each) })
}
