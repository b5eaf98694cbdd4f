package lifecycle_test

import (
	"regexp"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// remedy is something that a message says, and what a user then does. The function says what it did, or nothing if
// the advice does not fit.
type remedy struct {
	name string
	says *regexp.Regexp
	do   func(w *world, message driver.Diagnostic) string
}

func says(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?is)` + pattern) }

// advice is all that the user does at the end of a sequence. An error that says none of this is a dead end.
var advice = []remedy{
	{"destroy with -refresh=false", says(`destroy -refresh=false`), destroyWithoutRefresh},
	{"add a moved block", says(`moved \{|moved block`), addMovedBlock},
	{"import it", says(`import \{|import it with the ID`), importIt},
	{"import the loan", says(`capacity_loan of \S+ first\. If no state has it, import`), importLoan},
	{"import the source's loan", says(`if no state has the loan`), importSourcesLoan},
	{"drop the import", says(`cannot import non-existent`), dropImport},
	{"choose another name", says(`choose another name`), revising(chooseAnotherName)},
	{"free the name first", says(`free it in an apply of its own`), leaveNameFree},
	{"remove the deposed one first", says(`deposed object, remove the old one`), removeDeposedFirst},
	{"make the date known", says(`apply what it comes from first`), makeDateKnown},
	{"stop the instances", says(`stop (them|those|the instances|\d+ that run)`), stopInstances},
	{"lift protect_in_use", says(`set protect_in_use = false`), liftProtection},
	{"untaint", says(`terraform untaint`), untaint},
	{"set abandon_on_destroy", says(`set abandon_on_destroy = true`), optIn("abandon_on_destroy", "true")},
	{"accept the charge", says(`set max_cancellation_charge_hours`), optIn("max_cancellation_charge_hours", "10000")},
	{"set abandon_block_ids", says(`abandon_block_ids`), abandonByID},
	{"cancel with the AWS CLI", says(`aws ec2 cancel-capacity-reservation`), cancelByHand},
	{"move the end with the AWS CLI", says(`aws ec2 modify-capacity-reservation`), moveEndByHand},
	{"apply the source", says(`apply the source`), applyFirst},
	{"accept the commitment", says(`set max_added_commitment_days`), setting("max_added_commitment_days", "100")},
	{"set max_extension_fee", says(`set max_extension_fee`), setting("max_extension_fee", "1000000")},
	{"leave extension_days out", says(`or leave it out|remove extension_days`), revising(dropExtension)},
	{"set it back", says(`set (it|them|\w+) back|set start_date (to that|no later)`), revising(setBack)},
	{"keep the count", says(`set instance_count = \d+`), revising(keepCount)},
	{"make it targeted", says(`must be targeted`), revising(makeTargeted)},
	{"move the end", says(`move end_date|end no sooner|remove end_date`), revising(moveEnd)},
	{"move the start", says(`takes requests \d+ to \d+ days ahead|try a later start`), revising(moveStart)},
	{"widen the dates", says(`widen the dates`), revising(widenDates)},
	{"shrink the slices", says(`give the slices \d+ fewer`), revising(shrinkSlices)},
	{"raise the source's count", says(`raise the source's instance_count`), raiseSource},
	{"lend fewer", says(`lend fewer`), lendFewer},
	{"remove the loan", says(`remove (the|its|this) capacity_loan|, or this capacity_loan`), removeLoan},
	{"remove the loan alone", says(`-target=capacity_loan`), removeLoanAlone},
	{"remove the resource", says(`remove (th(is|e) topology|the resource|it from the configuration)`), removeResource},
	{"drop the member", says(`remove it from reservation_arns`), dropMember},
	{"set allow_replace", says(`set allow_replace = true`), setting("allow_replace", "true")},
	{"apply with -replace", says(`apply with -replace`), replaceIt},
	{"wait for the start", says(`wait for it to start|once it is active|, or wait\b`), waitForStart},
	{"wait until the date", says(`can be extended from`), waitUntilDate},
	{"try again", says(`(apply|plan|try) again`), tryAgain},
}
