package health

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// An activity has no error code, only EC2's message.
var (
	forCapacity = regexp.MustCompile(
		`(?i)sufficient[\w. -]{0,40}capacity|ReservationCapacityExceeded|UnfulfillableCapacity`)
	namedType = regexp.MustCompile(`sufficient ([a-z0-9-]+\.[a-z0-9-]+) capacity`)
	namedZone = regexp.MustCompile(`you requested \(([a-z0-9-]+)\)`)
)

// failure is a launch that failed for capacity. Its type and zone are empty where the activity does not give them.
type failure struct {
	instanceType, zone string
	at                 time.Time
}

// findLaunchFailures looks for launches that failed although a reservation shows a free slot for them.
func (c *check) findLaunchFailures(ctx context.Context) error {
	if c.LookbackHours == 0 || !slices.ContainsFunc(c.checked, hasFreeSlots) {
		return nil
	}
	client, err := survey.Client(ctx, c.region, awsconfig.AutoScaling, autoscaling.NewFromConfig)
	if err != nil {
		return err
	}
	since := c.listing.At.Add(-time.Duration(c.LookbackHours) * time.Hour)
	// The pages that came before an error still count.
	byGroup, listErr := failuresSince(ctx, client, since)
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		c.GapOnError("launch failures", c.matchFailures(ctx, client, group, byGroup[group]))
	}
	return listErr
}

func (c *check) matchFailures(ctx context.Context, client *autoscaling.Client, group string, failures []failure) error {
	target, err := c.targetOf(ctx, client, group)
	for _, r := range c.checked {
		if !hasFreeSlots(r) {
			continue
		}
		matching := 0
		for _, f := range failures {
			if f.couldHaveUsed(r, target) {
				matching++
			}
		}
		if matching > 0 {
			c.Add(c.launchFinding(r, group, target, matching))
		}
	}
	someLackType := slices.ContainsFunc(failures, func(f failure) bool { return f.instanceType == "" })
	if err == nil && target.unknown() && someLackType {
		return fmt.Errorf("launches of the group %q failed for capacity, and nothing says of which type", group)
	}
	return err
}

// failuresSince returns them by the name of their Auto Scaling group.
func failuresSince(ctx context.Context, client *autoscaling.Client, since time.Time) (map[string][]failure, error) {
	recent := types.Filter{Name: new("StartTimeLowerBound"), Values: []string{since.UTC().Format(time.RFC3339)}}
	input := &autoscaling.DescribeScalingActivitiesInput{Filters: []types.Filter{recent}}
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(client, input)
	byGroup := map[string][]failure{}
	err := survey.EachPage(ctx, pages, func(page *autoscaling.DescribeScalingActivitiesOutput) {
		for _, activity := range page.Activities {
			if failedForCapacity(activity) && !aws.ToTime(activity.StartTime).Before(since) {
				group := aws.ToString(activity.AutoScalingGroupName)
				byGroup[group] = append(byGroup[group], newFailure(activity))
			}
		}
	})
	return byGroup, err
}

// failedForCapacity is false of a Spot launch, which no reservation serves.
func failedForCapacity(activity types.Activity) bool {
	message := aws.ToString(activity.StatusMessage)
	failed := activity.StatusCode == types.ScalingActivityStatusCodeFailed
	return failed && forCapacity.MatchString(message) && !strings.Contains(message, "Spot")
}

func newFailure(activity types.Activity) failure {
	var details struct {
		Zone string `json:"Availability Zone"`
	}
	// Without details, the failure may be in any zone.
	_ = json.Unmarshal([]byte(aws.ToString(activity.Details)), &details)
	message := aws.ToString(activity.StatusMessage)
	return failure{
		instanceType: captured(namedType, message),
		zone:         cmp.Or(captured(namedZone, message), details.Zone),
		at:           aws.ToTime(activity.StartTime),
	}
}

func captured(pattern *regexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}

func (f failure) couldHaveUsed(r reservation.Reservation, target launchTarget) bool {
	inAnotherZone := f.zone != "" && f.zone != r.Zone
	switch {
	case inAnotherZone || f.at.Before(r.Start):
		return false
	case f.instanceType != "":
		return f.instanceType == r.InstanceType
	}
	return slices.Contains(target.reservationIDs, r.ID) || slices.Contains(target.instanceTypes, r.InstanceType)
}

func (c *check) launchFinding(r reservation.Reservation, group string, target launchTarget, failed int) survey.Finding {
	remedy := c.unusableRemedy(r)
	reachable := r.Match == "open" || slices.Contains(target.reservationIDs, r.ID)
	if !reachable {
		remedy = "The group does not name it, so target it there, directly or through a resource group. " +
			"If that is done: " + remedy
	}
	problem := fmt.Sprintf("shows %d free, and launches by the group %q failed for capacity (%d in %d hours)",
		r.Available, group, failed, c.LookbackHours)
	finding := c.finding(survey.LaunchFailures, r, problem, remedy)
	finding.Verify = survey.Command(c.region.Name, "autoscaling describe-scaling-activities",
		"--auto-scaling-group-name="+group)
	return finding
}
