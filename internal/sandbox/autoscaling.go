package sandbox

import "slices"

var autoScalingService = service{
	parse:     parseForm,
	actions:   map[string]func(*Sandbox, *call) error{"DescribeScalingActivities": describeActivities, "DescribeAutoScalingGroups": describeScalingGroups},
	fail:      stsService.fail,
	throttled: stsService.throttled, internal: stsService.internal, denied: stsService.denied,
}

type activityXML struct {
	Group   string `xml:"AutoScalingGroupName"`
	Started string `xml:"StartTime"`
	Status  string `xml:"StatusCode"`
	Message string `xml:"StatusMessage"`
	Details string `xml:"Details"`
}

type scalingGroupXML struct {
	Name     string `xml:"AutoScalingGroupName"`
	Template string `xml:"LaunchTemplate>LaunchTemplateId"`
}

func describeActivities(s *Sandbox, c *call) error {
	group, since := c.form.Get("AutoScalingGroupName"), ""
	if c.form.Get("Filters.member.1.Name") == "StartTimeLowerBound" {
		since = stamp(c.time("Filters.member.1.Values.member.1"))
	}
	activities := slices.DeleteFunc(slices.Clone(s.estateOf(c.Account, c.Region).activities), func(a activityXML) bool {
		return a.Started < since || group != "" && a.Group != group
	})
	listed, next, err := page(s, activities, c.form.Get("NextToken"), 100)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Activities []activityXML `xml:"DescribeScalingActivitiesResult>Activities>member"`
		Next       string        `xml:"DescribeScalingActivitiesResult>NextToken,omitempty"`
	}{listed, next})
}

func describeScalingGroups(s *Sandbox, c *call) error {
	names := c.list("AutoScalingGroupNames.member")
	groups := slices.DeleteFunc(slices.Clone(s.estateOf(c.Account, c.Region).groups), func(g scalingGroupXML) bool {
		return len(names) > 0 && !slices.Contains(names, g.Name)
	})
	return replyXML(c, struct {
		Groups []scalingGroupXML `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member"`
	}{groups})
}
