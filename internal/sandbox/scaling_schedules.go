package sandbox

import (
	"cmp"
	"slices"
	"strconv"
	"time"
	// A recurrence may name a time zone that the machine has no file for.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"
)

var recurrences = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)

func putSchedule(s *Sandbox, c *call, g *scalingGroup) (params, error) {
	name := c.required("ScheduledActionName")
	start, end := c.time("StartTime"), c.time("EndTime")
	fields := c.params()
	if c.malformed != nil {
		return nil, c.malformed
	}
	if err := checkScheduledSizes(fields); err != nil {
		return nil, err
	}
	recurrence, err := readRecurrence(fields)
	if err != nil {
		return nil, err
	}
	switch {
	case start.IsZero() && recurrence == nil:
		return nil, notValid("A scheduled action needs a StartTime or a Recurrence.")
	case !start.IsZero() && !start.After(c.now):
		return nil, notValid("Given start time is in the past")
	case start.IsZero():
		start = recurrence.Next(c.now).UTC()
	}
	switch {
	case start.IsZero():
		return nil, notValid("The recurrence '%s' never comes round.", fields["Recurrence"])
	case !end.IsZero() && end.Before(start):
		return nil, notValid("Given end time is before the start time")
	}
	for _, other := range g.records[scheduleRecords] {
		if other.due.Equal(start) && other.fields["ScheduledActionName"] != name {
			return nil, invalid("AlreadyExists", "Scheduled action with this scheduled start time already exists")
		}
	}
	fields["StartTime"], fields["Time"] = stamp(start), stamp(start)
	fields["ScheduledActionARN"] = g.recordARN(s.newUUID(), "scheduledUpdateGroupAction", "scheduledActionName", name)
	schedule := scheduleRecords.put(g, fields)
	schedule.due, schedule.end, schedule.recurrence = start, end, recurrence
	return nil, nil
}

// checkScheduledSizes checks the sizes against each other. The group's own may change before the action runs.
func checkScheduledSizes(fields params) error {
	if len(fields.only(sizeSettings...)) == 0 {
		return notValid("A scheduled action needs a MinSize, a MaxSize or a DesiredCapacity.")
	}
	unbounded := scalingGroup{settings: params{"MaxSize": strconv.Itoa(maxTotal)}}
	return unbounded.resize(fields)
}

// readRecurrence is nil for an action that runs once.
func readRecurrence(fields params) (cron.Schedule, error) {
	if fields["Recurrence"] == "" {
		return nil, nil
	}
	recurrence, err := recurrences.Parse("CRON_TZ=" + cmp.Or(fields["TimeZone"], "UTC") + " " + fields["Recurrence"])
	if err != nil {
		return nil, notValid("The recurrence '%s' is not valid: %v", fields["Recurrence"], err)
	}
	return recurrence, nil
}

// runSchedules runs the actions that are due. One that will not run again is deleted, as AWS deletes it.
func (g *scalingGroup) runSchedules(now time.Time) {
	for _, schedule := range slices.Clone(g.records[scheduleRecords]) {
		if !due(schedule.due, now) {
			continue
		}
		if !g.suspends("ScheduledActions") {
			// An action whose sizes no longer fit the group changes nothing.
			_ = g.resize(schedule.fields)
		}
		schedule.due = time.Time{}
		if schedule.recurrence != nil {
			schedule.due = schedule.recurrence.Next(now).UTC()
		}
		// AWS gives a recurring action's next run as its start.
		schedule.fields["StartTime"], schedule.fields["Time"] = stamp(schedule.due), stamp(schedule.due)
		pastItsEnd := !schedule.end.IsZero() && schedule.due.After(schedule.end)
		if schedule.due.IsZero() || pastItsEnd {
			scheduleRecords.remove(g, schedule.fields["ScheduledActionName"])
		}
	}
}
