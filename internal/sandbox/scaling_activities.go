package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// activityLife is how long AWS keeps an activity.
	activityLife = 42 * day
	belowDesired = "the group was below its desired capacity"
)

// activity is a launch or a termination by an Auto Scaling group.
type activity struct {
	id, group                   string
	started                     time.Time
	description, cause, details string
	// failure is empty if it succeeded.
	failure      string
	groupDeleted bool
}

type failedLaunch struct {
	launchSite
	reason string
}

func (at launchSite) details(c *call) string {
	name := at.zone.name(c.Region, c.Account)
	if at.subnetID == "" {
		return fmt.Sprintf(`{"Availability Zone":%q}`, name)
	}
	return fmt.Sprintf(`{"Subnet ID":%q,"Availability Zone":%q}`, at.subnetID, name)
}

func (s *Sandbox) logActivity(c *call, g *scalingGroup, a activity) activity {
	a.id, a.group = s.newUUID(), g.name
	// The clock shows whole seconds, and hashicorp/aws ignores an activity that seems older than its own call.
	a.started = c.now.Add(time.Second)
	estate := s.estateOf(c.Account, c.Region)
	for len(estate.activities) > 0 && c.now.Sub(estate.activities[0].started) > activityLife {
		estate.activities = estate.activities[1:]
	}
	estate.activities = append(estate.activities, a)
	return a
}

func (s *Sandbox) logFailure(c *call, g *scalingGroup, f failedLaunch) {
	message := f.reason + " Launching EC2 instance failed."
	s.logActivity(c, g, activity{
		description: "Launching a new EC2 instance.  Status Reason: " + message,
		cause:       belowDesired, failure: message, details: f.details(c),
	})
}

func (a activity) status() string {
	if a.failure != "" {
		return "Failed"
	}
	return "Successful"
}

func (a activity) render() params {
	out := params{
		"ActivityId": a.id, "AutoScalingGroupName": a.group, "StatusCode": a.status(), "Progress": "100",
		"StartTime": stamp(a.started), "EndTime": stamp(a.started), "Description": a.description, "Details": a.details,
		"Cause": "At " + a.started.Format(time.RFC3339) + " " + cmp.Or(a.cause, belowDesired) + ".",
	}
	if a.failure != "" {
		out["StatusMessage"] = a.failure
	}
	return out
}

func describeActivities(s *Sandbox, c *call) error {
	group, ids := c.form.Get("AutoScalingGroupName"), c.list("ActivityIds.member")
	withDeleted := c.form.Get("IncludeDeletedGroups") == "true"
	from, to := time.Time{}, never
	var statuses []string
	for _, filter := range c.indexes("Filters.member", ".Name") {
		switch c.form.Get(filter + ".Name") {
		case "StartTimeLowerBound":
			from = c.time(filter + ".Values.member.1")
		case "StartTimeUpperBound":
			to = c.time(filter + ".Values.member.1")
		case "Status":
			statuses = c.list(filter + ".Values.member")
		default:
			c.reject(filter+".Name", "there is no such filter")
		}
	}
	var listed []activity
	for _, a := range slices.Backward(s.estateOf(c.Account, c.Region).activities) {
		inGroup := (group == "" || a.group == group) && (withDeleted || !a.groupDeleted)
		inRange := !a.started.Before(from) && !a.started.After(to)
		if inGroup && inRange && allows(ids, a.id) && allows(statuses, a.status()) {
			listed = append(listed, a)
		}
	}
	slices.SortStableFunc(listed, func(a, b activity) int { return b.started.Compare(a.started) })
	return replyResultPage(s, c, "Activities", listed, activity.render)
}
