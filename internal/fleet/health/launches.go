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
	forCapacity = regexp.MustCompile(`(?i)sufficient[\w. -]{0,40}capacity|ReservationCapacityExceeded|UnfulfillableCapacity`)
	namedType   = regexp.MustCompile(`sufficient ([a-z0-9-]+\.[a-z0-9-]+) capacity`)
	namedZone   = regexp.MustCompile(`you requested \(([a-z0-9-]+)\)`)
)

// failure is a launch that failed for capacity. Its type and zone are empty where the activity does not give them.
type failure struct {
	instanceType, zone string
	at                 time.Time
}

func (c *check) launchFailures(ctx context.Context) error {
	free := slices.DeleteFunc(slices.Clone(c.checked), func(r reservation.Reservation) bool { return r.State != reservation.Active || r.Available == 0 })
	if len(free) == 0 || c.LookbackHours == 0 {
		return nil
	}
	client, err := survey.Client(ctx, c.region, awsconfig.AutoScaling, autoscaling.NewFromConfig)
	if err != nil {
		return err
	}
	byGroup, err := recentFailures(ctx, client, c.listing.At.Add(-time.Duration(c.LookbackHours)*time.Hour))
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		wanted, err := c.aimOf(ctx, client, group)
		if err == nil && wanted.unknown() && slices.ContainsFunc(byGroup[group], func(f failure) bool { return f.instanceType == "" }) {
			err = fmt.Errorf("launches of the group %q failed for capacity, and nothing says of which type", group)
		}
		c.Missed("launch failures", err)
		for _, r := range free {
			if failed := slices.DeleteFunc(slices.Clone(byGroup[group]), func(f failure) bool { return !f.fits(r, wanted) }); len(failed) > 0 {
				c.Add(c.unlaunchable(r, group, wanted, len(failed)))
			}
		}
	}
	return err
}

func recentFailures(ctx context.Context, client *autoscaling.Client, since time.Time) (map[string][]failure, error) {
	byGroup := map[string][]failure{}
	input := &autoscaling.DescribeScalingActivitiesInput{Filters: []types.Filter{{Name: new("StartTimeLowerBound"), Values: []string{since.UTC().Format(time.RFC3339)}}}}
	return byGroup, survey.Each(ctx, autoscaling.NewDescribeScalingActivitiesPaginator(client, input), func(page *autoscaling.DescribeScalingActivitiesOutput) {
		for _, activity := range page.Activities {
			message, at := aws.ToString(activity.StatusMessage), aws.ToTime(activity.StartTime)
			if activity.StatusCode != types.ScalingActivityStatusCodeFailed || at.Before(since) || !forCapacity.MatchString(message) || strings.Contains(message, "Spot") {
				continue
			}
			var details struct {
				Zone string `json:"Availability Zone"`
			}
			// Without details, the failure may be in any zone.
			_ = json.Unmarshal([]byte(aws.ToString(activity.Details)), &details)
			group := aws.ToString(activity.AutoScalingGroupName)
			byGroup[group] = append(byGroup[group], failure{captured(namedType, message), cmp.Or(captured(namedZone, message), details.Zone), at})
		}
	})
}

func captured(pattern *regexp.Regexp, text string) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

func (f failure) fits(r reservation.Reservation, wanted aim) bool {
	switch {
	case f.at.Before(r.Start), f.zone != "" && f.zone != r.Zone:
		return false
	case f.instanceType != "":
		return f.instanceType == r.InstanceType
	}
	return slices.Contains(wanted.reservations, r.ID) || slices.Contains(wanted.instanceTypes, r.InstanceType)
}

func (c *check) unlaunchable(r reservation.Reservation, group string, wanted aim, failures int) survey.Finding {
	remedy := c.unusableRemedy(r)
	if !slices.Contains(wanted.reservations, r.ID) && r.Match != "open" {
		remedy = "The group does not name it, so target it there, directly or through a resource group. If that is done: " + remedy
	}
	found := c.finding("launch_failures", r, fmt.Sprintf("shows %d free, and launches by the group %q failed for capacity (%d in %d hours)", r.Available, group, failures, c.LookbackHours), remedy)
	found.Verify = survey.Command(c.region.Name, "autoscaling describe-scaling-activities", "--auto-scaling-group-name="+group)
	return found
}
