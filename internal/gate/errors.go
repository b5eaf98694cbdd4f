package gate

import (
	"errors"
	"fmt"
)

// inputError is input that cannot be checked, and what to do about it.
type inputError struct {
	message, remedy string
	// One of these may name the file.
	plan, settings string
}

func (e *inputError) Error() string {
	if e.settings != "" {
		return e.settings + ": " + e.message + " " + e.remedy
	}
	return e.message + " " + e.remedy
}

func asInputError(err error) *inputError {
	input, isInput := errors.AsType[*inputError](err)
	if isInput {
		return input
	}
	return &inputError{
		message: fmt.Sprintf("The rules could not be run: %v.", err),
		remedy:  "Check that the plan is unedited. If it is, report this as a bug.",
	}
}

// unreadableBecause gives a finding for each error that err joins.
func unreadableBecause(err error) Result {
	result := Result{Verdict: Deny, Pools: []Pool{}, Waivers: []Waiver{}}
	for _, each := range unjoined(err) {
		input := asInputError(each)
		finding := Unreadable(input.message, input.remedy).Findings[0]
		finding.Plan, finding.Address = input.plan, input.settings
		result.Findings = append(result.Findings, finding)
	}
	return result
}

func unjoined(err error) []error {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, unjoined(each)...)
	}
	return all
}
