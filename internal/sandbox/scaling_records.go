package sandbox

import (
	"slices"
	"time"

	"github.com/robfig/cron/v3"
)

// record is something that an Auto Scaling group keeps under a name, such as a scheduled action.
type record struct {
	fields params
	// A scheduled action runs when it is due, and again by its recurrence, if it has one, until its end.
	due, end   time.Time
	recurrence cron.Schedule
}

// recordKind says how Auto Scaling names and lists one type of record.
type recordKind struct{ nameField, namesParameter, list string }

// Only scheduled actions do anything. The others are kept so that a configuration that has them applies.
var (
	scheduleRecords = &recordKind{"ScheduledActionName", "ScheduledActionNames.member", "ScheduledUpdateGroupActions"}
	hookRecords     = &recordKind{"LifecycleHookName", "LifecycleHookNames.member", "LifecycleHooks"}
	policyRecords   = &recordKind{"PolicyName", "PolicyNames.member", "ScalingPolicies"}
	refreshRecords  = &recordKind{"InstanceRefreshId", "InstanceRefreshIds.member", "InstanceRefreshes"}
)

// put replaces any record of the same name.
func (k *recordKind) put(g *scalingGroup, fields params) *record {
	k.remove(g, fields[k.nameField])
	fields["AutoScalingGroupName"] = g.name
	r := &record{fields: fields}
	g.records[k] = append(g.records[k], r)
	return r
}

func (k *recordKind) remove(g *scalingGroup, name string) (found bool) {
	before := len(g.records[k])
	g.records[k] = slices.DeleteFunc(g.records[k], func(r *record) bool { return r.fields[k.nameField] == name })
	return len(g.records[k]) < before
}

func (k *recordKind) delete(_ *Sandbox, c *call, g *scalingGroup) (params, error) {
	name := c.form.Get(k.nameField)
	if !k.remove(g, name) {
		return nil, notValid("%s '%s' not found", k.nameField, name)
	}
	return nil, nil
}

func describeRecords(k *recordKind) action {
	return func(s *Sandbox, c *call) error {
		groups := s.ownScalingGroups(c)
		if name := c.form.Get("AutoScalingGroupName"); name != "" {
			g, err := s.findScalingGroup(c, name)
			if err != nil {
				return err
			}
			groups = []*scalingGroup{g}
		}
		var listed []*record
		for _, g := range groups {
			for _, r := range g.records[k] {
				if allows(c.list(k.namesParameter), r.fields[k.nameField]) {
					listed = append(listed, r)
				}
			}
		}
		return replyResultPage(s, c, k.list, listed, func(r *record) params { return r.fields })
	}
}

var hookDefaults = params{"DefaultResult": "ABANDON", "HeartbeatTimeout": "3600"}

func putHook(_ *Sandbox, c *call, g *scalingGroup) (params, error) {
	hookRecords.put(g, c.params().over(hookDefaults))
	return nil, nil
}

// recordARN takes the ARN's own words for the type of a record and for its name.
func (g *scalingGroup) recordARN(id, recordType, nameType, name string) string {
	resource := recordType + ":" + id + ":autoScalingGroupName/" + g.name + ":" + nameType + "/" + name
	return arnOf("autoscaling", g.region, g.owner, resource)
}

func putPolicy(s *Sandbox, c *call, g *scalingGroup) (params, error) {
	fields := c.params().over(params{"PolicyType": "SimpleScaling", "Enabled": "true"})
	fields["PolicyARN"] = g.recordARN(s.newUUID(), "scalingPolicy", "policyName", fields["PolicyName"])
	policyRecords.put(g, fields)
	return fields.only("PolicyARN"), nil
}
