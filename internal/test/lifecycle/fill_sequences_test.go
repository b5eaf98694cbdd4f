package lifecycle_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// TestFillSequences has a generator of its own, so that a change to it leaves the seeds of TestSequences as they are.
func TestFillSequences(t *testing.T) {
	suite{
		sequences: fillSequences, actions: fillActions, expected: expectedOfFills,
		begin: beginFills, finish: func(w *world) { w.fills.finish() },
	}.run(t)
}

// onFills makes a step of something that needs the model of fills.
func onFills(do func(*fillWorld, step) string) func(*world, step) string {
	return func(w *world, s step) string { return do(w.fills, s) }
}

var (
	openingStock = []action{{"stock every place", 1, onFills(stockEveryPlace)}}
	fillAddition = []action{{"add a fill", 2, adding(newFill)}}
	fillDoubts   = []action{{"take a doubt the other way", 1, takeFillDoubt}}
	fillActions  = slices.Concat(
		fillDoubts, openingStock, fillAddition, fillCompanions, fillEdits,
		stockChanges, fillOutsideChanges, fillConditions, fillCommands,
	)
)

var fillConditions = []action{
	{"set a switch", 6, setFillSwitch},
	{"switch all off", 2, switchAllOff},
	{"lag", 5, setLag},
	{"throttle", 1, failing(sandbox.Throttle, 8)},
	{"fail", 3, failing(sandbox.Fail, 8)},
	{"fail_after", 4, failing(sandbox.FailAfter, 8)},
	{"lose_reply", 4, failing(sandbox.LoseReply, 8)},
	{"kill", 3, stopping(driver.ErrKilled)},
	{"kill at any call", 6, stoppingAtAnyCall(driver.ErrKilled)},
	{"interrupt", 2, stopping(errors.New("interrupted"))},
	{"interrupt at any call", 3, stoppingAtAnyCall(errors.New("interrupted"))},
	{"faults at random", 3, failAtRandom},
	{"stock changes between calls", 8, onFills(shiftStockBetweenCalls)},
	{"stock arrives during the apply", 5, onFills(deliverStockDuringApply)},
	{"hurry", 3, hurry},
	{"-refresh=false", 4, skipRefresh},
	{"prefer other advice", 3, preferOtherAdvice},
}

var (
	fillDoubtSteps     = stepsOf(0, 2, fillDoubts)
	openingStockSteps  = stepsOf(1, 1, openingStock)
	fillAdditionSteps  = stepsOf(1, 1, fillAddition)
	fillOpeningSteps   = stepsOf(0, 3, fillCompanions, fillConditions, fillSettings)
	fillMeanwhileSteps = stepsOf(0, 3, stockChanges, fillOutsideChanges)
	fillChangeSteps    = stepsOf(0, 5,
		fillAddition, fillCompanions, fillEdits, stockChanges, fillOutsideChanges, fillConditions)
)

var fillSequences = rapid.Custom(func(t *rapid.T) sequence {
	opening := slices.Concat(
		fillDoubtSteps.Draw(t, "doubts"), openingStockSteps.Draw(t, "stock"),
		fillAdditionSteps.Draw(t, "fill"), fillOpeningSteps.Draw(t, "opening"),
	)
	later := rapid.SliceOfN(roundsOf(fillChangeSteps, fillMeanwhileSteps), 0, 10).Draw(t, "rounds")
	return slices.Concat(opening, []step{applyStep}, slices.Concat(later...))
})

// The outcomes that show a check of fills to have been tried.
const (
	boughtUnderShift    = "outcome: a fill bought while the stock changed between calls"
	arrivalTaken        = "outcome: keep_trying_for took stock that arrived"
	mostThatFits        = "outcome: a fill was compared with the most that fits"
	bestZoneTaken       = "outcome: single_zone passed over the first zone"
	callsCounted        = "outcome: the purchase calls were counted"
	shortfallBought     = "outcome: a later apply bought some of the shortfall"
	boughtBesideGap     = "outcome: a fill bought while slots were split off"
	quotaMet            = "outcome: a fill met the quota"
	failedLater         = "outcome: a purchase failed after AWS had accepted it"
	killedAfterBuying   = "outcome: an apply was killed after a purchase"
	resumedAfterKill    = "outcome: an update bought beside what a killed one had bought"
	nameFoundAfterKill  = "outcome: a create found what a killed one had bought"
	nameFoundAfterLoss  = "outcome: a create found a fill whose state was lost"
	rivalRefused        = "outcome: a reservation was refused a fill's name"
	createGaveBack      = "outcome: a create gave back under min_count"
	updateGaveBack      = "outcome: an update gave back under min_count"
	keptInUse           = "outcome: a fill in use was kept under min_count"
	surplusGivenBack    = "outcome: a shrink gave back"
	shrinkPassedOver    = "outcome: a shrink passed over slots in use"
	shrinkRefused       = "outcome: a shrink had too few free slots"
	droppedPlaceEmptied = "outcome: a dropped place was given back"
	resultsCompared     = "outcome: the results were compared with AWS"
	fullPlanEmpty       = "outcome: a full fill planned nothing"
	shortPlanAsks       = "outcome: a short fill planned an update"
	answerAwaited       = "outcome: a plan held back after a purchase that got no answer"
	endedPlanEmpty      = "outcome: an ended fill planned nothing"
	membersCompared     = "outcome: a group or a share had the fill's reservations"
	targetReached       = "outcome: the messages led to the target"
)

func expectedOfFills() []string {
	expected := []string{
		planRefused, applySucceeded, applyFailed, applyKilled, faultMet, savedPlanApplied, gapWarned, destroyed,
		boughtUnderShift, arrivalTaken, mostThatFits, bestZoneTaken, callsCounted, shortfallBought, boughtBesideGap,
		quotaMet, failedLater, killedAfterBuying, resumedAfterKill, nameFoundAfterKill, nameFoundAfterLoss,
		rivalRefused, createGaveBack, updateGaveBack, keptInUse, surplusGivenBack, shrinkPassedOver, shrinkRefused,
		droppedPlaceEmptied, resultsCompared, fullPlanEmpty, shortPlanAsks, endedPlanEmpty, membersCompared,
		answerAwaited, targetReached, "import " + fill,
	}
	planned := []driver.Action{
		driver.Create, driver.Update, driver.Delete, driver.DeleteThenCreate, driver.CreateThenDelete,
	}
	for _, each := range planned {
		expected = append(expected, string(each)+" "+fill)
	}
	for _, each := range those(fillActions, func(a action) bool { return a.weight > 0 }) {
		expected = append(expected, each.kind)
	}
	for _, each := range fillSwitches {
		expected = append(expected, "switch "+each.name)
	}
	for _, doubt := range doubtsOfFills {
		expected = append(expected, "doubt "+string(doubt))
	}
	return expected
}
