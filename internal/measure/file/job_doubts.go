package file

import (
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// doubts says what the floor would be, had the jobs that lack a start or an end been read the other way.
func (r *jobRows) doubts(jobs *usage.Jobs, series usage.Series) []string {
	floor, err := usage.FindFloor(series, r.window)
	if err != nil {
		// The caller measures the same window, and says what is wrong with it.
		return nil
	}
	floorWith := func(choice usage.JobChoice) float64 {
		// Other jobs cover the same hours, so these cannot fail where the first did not.
		otherSeries, _ := jobs.Series(choice)
		other, _ := usage.FindFloor(otherSeries, r.window)
		return other.Value
	}
	var caveats []string

	// Any export has jobs that are still running. One is suspect if it outlasts all that ended, or the whole window.
	suspectSince := max(jobs.OverdueSince(), floor.Start.Unix()+1)
	suspects, earliest := jobs.OpenBefore(suspectSince)
	if suspects > 0 {
		without := floorWith(usage.JobChoice{WithNoStart: r.withNoStart, OpenSince: suspectSince})
		if without < floor.Value {
			caveats = append(caveats, fmt.Sprintf(
				"The floor is set by %s with no end, open since %s; otherwise it is %s. "+
					"Check that none is a runaway, whose end was never recorded.",
				words.Count(suspects, "job"), time.Unix(earliest, 0).UTC().Format(time.RFC3339), words.Number(without)))
		}
	}

	if r.onlyEnd > 0 {
		format := "Jobs with an end and no start are left out (%s), " +
			"but may have been running when the records began. " +
			`If they were, set missing_start to "running", and the floor is %s.`
		if r.withNoStart {
			format = "Jobs with an end and no start count from where the records begin (%s). " +
				"If they never ran, the floor is %s."
		}
		other := floorWith(usage.JobChoice{WithNoStart: !r.withNoStart})
		caveats = append(caveats, fmt.Sprintf(format, words.Count(r.onlyEnd, "row"), words.Number(other)))
	}
	return caveats
}
