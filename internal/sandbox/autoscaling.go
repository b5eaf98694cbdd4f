package sandbox

var autoScalingService = service{
	parse: parseForm,
	actions: map[string]action{
		"CreateAutoScalingGroup":    createScalingGroup,
		"DescribeAutoScalingGroups": describeScalingGroups,
		"UpdateAutoScalingGroup":    onScalingGroup(updateScalingGroup),
		"SetDesiredCapacity":        onScalingGroup(setDesiredCapacity),
		"DeleteAutoScalingGroup":    onScalingGroup(deleteScalingGroup),
		"DescribeScalingActivities": describeActivities,

		"DescribeAutoScalingInstances":        describeScalingInstances,
		"TerminateInstanceInAutoScalingGroup": terminateInGroup,
		"SetInstanceProtection":               onScalingGroup(setInstanceProtection),
		"StartInstanceRefresh":                onScalingGroup(startRefresh),
		"CancelInstanceRefresh":               onScalingGroup(cancelRefresh),
		"DescribeInstanceRefreshes":           describeRecords(refreshRecords),

		"CreateOrUpdateTags":       changeScalingTags((*scalingGroup).putTag),
		"DeleteTags":               changeScalingTags((*scalingGroup).deleteTag),
		"DescribeTags":             describeScalingTags,
		"SuspendProcesses":         onScalingGroup(processSwitches.turn(true)),
		"ResumeProcesses":          onScalingGroup(processSwitches.turn(false)),
		"EnableMetricsCollection":  onScalingGroup(metricSwitches.turn(true)),
		"DisableMetricsCollection": onScalingGroup(metricSwitches.turn(false)),

		"PutScheduledUpdateGroupAction": onScalingGroup(putSchedule),
		"DescribeScheduledActions":      describeRecords(scheduleRecords),
		"DeleteScheduledAction":         onScalingGroup(scheduleRecords.delete),
		"PutLifecycleHook":              onScalingGroup(putHook),
		"DescribeLifecycleHooks":        describeRecords(hookRecords),
		"DeleteLifecycleHook":           onScalingGroup(hookRecords.delete),
		"PutScalingPolicy":              onScalingGroup(putPolicy),
		"DescribePolicies":              describeRecords(policyRecords),
		"DeletePolicy":                  onScalingGroup(policyRecords.delete),
	},
	fail:      stsService.fail,
	throttled: stsService.throttled, internal: stsService.internal, denied: stsService.denied,
}

// notValid is how Auto Scaling refuses nearly everything.
func notValid(format string, args ...any) error { return invalid("ValidationError", format, args...) }

func (s *Sandbox) ownScalingGroups(c *call) []*scalingGroup {
	var own []*scalingGroup
	for _, g := range s.scalingGroups {
		if g.owner == c.Account && g.region == c.Region {
			own = append(own, g)
		}
	}
	return own
}

func (s *Sandbox) findScalingGroup(c *call, name string) (*scalingGroup, error) {
	for _, g := range s.ownScalingGroups(c) {
		if g.name == name {
			return g, nil
		}
	}
	return nil, notValid("AutoScalingGroup name not found - AutoScalingGroup '%s' not found", name)
}

// onScalingGroup adapts an action on the group that the call names. The action returns the call's result.
func onScalingGroup(handle func(*Sandbox, *call, *scalingGroup) (params, error)) action {
	return func(s *Sandbox, c *call) error {
		g, err := s.findScalingGroup(c, c.form.Get("AutoScalingGroupName"))
		if err != nil {
			return err
		}
		result, err := handle(s, c, g)
		if err != nil {
			return err
		}
		return replyResult(c, result)
	}
}
