package sandbox

import "slices"

// switches are a set of things that a group turns on and off by name: suspensions, and metrics.
type switches struct {
	// parameter is the list in a request, setting the list in the group, and nameField the name in its items.
	parameter, setting, nameField string
	// others are the other fields of an item.
	others params
	// all are what a request that names none stands for.
	all []string
}

var processSwitches = switches{
	parameter: "ScalingProcesses.member", setting: "SuspendedProcesses.member", nameField: "ProcessName",
	others: params{"SuspensionReason": "User suspended"},
	all: []string{
		"Launch", "Terminate", "AddToLoadBalancer", "AlarmNotification", "AZRebalance", "HealthCheck",
		"InstanceRefresh", "ReplaceUnhealthy", "ScheduledActions",
	},
}

var metricSwitches = switches{
	parameter: "Metrics.member", setting: "EnabledMetrics.member", nameField: "Metric",
	others: params{"Granularity": "1Minute"},
	all: []string{
		"GroupMinSize", "GroupMaxSize", "GroupDesiredCapacity", "GroupInServiceInstances", "GroupPendingInstances",
		"GroupStandbyInstances", "GroupTerminatingInstances", "GroupTotalInstances",
	},
}

func (w switches) turn(on bool) func(*Sandbox, *call, *scalingGroup) (params, error) {
	return func(_ *Sandbox, c *call, g *scalingGroup) (params, error) {
		names := c.list(w.parameter)
		items := slices.DeleteFunc(g.settings.items(w.setting), func(item params) bool {
			return allows(names, item[w.nameField])
		})
		if len(names) == 0 {
			names = w.all
		}
		if on {
			for _, name := range names {
				items = append(items, params{w.nameField: name}.over(w.others))
			}
		}
		g.settings.putItems(w.setting, items)
		return nil, nil
	}
}

func (g *scalingGroup) suspends(process string) bool {
	return slices.ContainsFunc(g.settings.items(processSwitches.setting), func(item params) bool {
		return item[processSwitches.nameField] == process
	})
}
