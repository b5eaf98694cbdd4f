package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// The account and region that scenarios fill. All that is in them is made up.
const (
	scenarioAccount = "111111111111"
	scenarioRegion  = "us-east-1"
	// The apostrophe is for commands to quote.
	scenarioGroup = "team's serving"
)

var scenarios = map[string]func(stage){
	"healthy": stage.healthy, "troubled": stage.troubled, "large": stage.large, "fleet": stage.fleet,
	"tutorial": stage.tutorial,
}

// Scenarios lists what Stage takes.
func Scenarios() []string { return slices.Sorted(maps.Keys(scenarios)) }

// Stage adds a scenario to the account 111111111111, in us-east-1. The fleet also fills three more, and us-west-2.
func (s *Sandbox) Stage(name string) error {
	fill := scenarios[name]
	if fill == nil {
		return fmt.Errorf("there is no scenario %q: use one of %s", name, Scenarios())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fill(stage{s, s.estateOf(scenarioAccount, scenarioRegion), &call{Call: Call{Account: scenarioAccount, Region: scenarioRegion}, now: s.now()}})
	return nil
}

type stage struct {
	box *Sandbox
	*estate
	*call
}

func (st stage) days(n float64) time.Time { return st.now.Add(time.Duration(n * float64(day))) }

// reserve makes an active reservation, unless change says otherwise.
func (st stage) reserve(name, instanceType string, total, used int, change func(*facts)) *reservation {
	f := facts{zone: 1, instanceType: instanceType, platform: "Linux/UNIX", tenancy: "default", match: "targeted", state: active, total: total, start: st.days(-30)}
	if change != nil {
		change(&f)
	}
	r := st.box.add(st.call, f, map[string]string{"capacity:name": name})
	for range used {
		st.box.launch(scenarioAccount, scenarioRegion, instanceType, r.zone, r)
	}
	return r
}

func (st stage) run(instanceType string) string {
	return st.box.launch(scenarioAccount, scenarioRegion, instanceType, 1, nil).id
}

func (st stage) volume(volumeType string, gib int, state string, change func(*volumeXML)) string {
	v := volumeXML{ID: st.box.newID("vol"), Type: volumeType, GiB: gib, State: state, Created: stamp(st.days(-200))}
	if change != nil {
		change(&v)
	}
	st.volumes = append(st.volumes, v)
	return v.ID
}

// scalingGroupFor makes an empty Auto Scaling group whose template targets the reservation.
func (st stage) scalingGroupFor(r *reservation) {
	first := params{}
	first.put("LaunchTemplateData", params{
		"ImageId": imageNamed("serving"), "InstanceType": r.instanceType,
		"CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId": r.id,
	})
	template := st.box.addTemplate(st.call, "serving", first, nil)
	g := st.box.newScalingGroup(st.call, scenarioGroup)
	g.settings.put("LaunchTemplate", template.fields.only("LaunchTemplateId", "LaunchTemplateName"))
	g.settings.putValues("AvailabilityZones.member", []string{r.zone.name(r.region, r.owner)})
	g.settings["MaxSize"] = strconv.Itoa(r.total)
	st.box.scalingGroups = append(st.box.scalingGroups, g)
}

func (st stage) failLaunch(daysAgo float64, message string) {
	details := fmt.Sprintf(`{"Availability Zone": %q}`, zone(1).name(scenarioRegion, scenarioAccount))
	st.activities = append(st.activities, activity{
		id: fmt.Sprint("staged-", len(st.activities)), group: scenarioGroup, started: st.days(-daysAgo),
		description: "Launching a new EC2 instance.", failure: message + " Launching EC2 instance failed.", details: details,
	})
}

func (st stage) advise(resource string, a advice) {
	a.ID, a.ARN, a.Currency = st.box.newID("advice"), "arn:aws:ec2:"+scenarioRegion+":"+scenarioAccount+":"+resource, "USD"
	st.advice = append(st.advice, a)
}

func (st stage) bedrock(metric, model string, value float64) {
	st.metrics = append(st.metrics, Metric{
		Namespace: "AWS/Bedrock", Name: metric, Dimensions: map[string]string{"ModelId": model}, Samples: [][2]float64{{float64(st.days(-0.1).Unix()), value}},
	})
}

// healthy has a near miss of each finding.
func (st stage) healthy() {
	st.reserve("serving", "p5.48xlarge", 2, 2, nil)
	st.reserve("training", "p5.48xlarge", 4, 4, func(f *facts) { f.isBlock, f.ultraServer, f.wanted, f.end = true, "u", 4, st.days(3) })
	st.reserve("next-training", "p5.48xlarge", 0, 0, func(f *facts) {
		f.isBlock, f.state, f.wanted, f.start, f.end = true, scheduled, 4, st.days(3), st.days(30)
	}).tags[scenarioAccount]["aws:ec2capacityreservation:incrementalRequestedQuantity"] = "4"
	st.run("m7i.xlarge")
	st.volume("gp3", 500, "in-use", nil)
	st.requests = append(st.requests, quotaRequestJSON{"ec2", "L-DB2E81BA", "Running On-Demand G and VT instances", "APPROVED", ""},
		quotaRequestJSON{"ec2", "L-DB2E81BA", "Running On-Demand G and VT instances", "APPROVED", "AutomaticManagement"})
	st.bedrock("EstimatedTPMQuotaUsage", "us.example.other-v1", 100_000)
	st.advise("savings-plan", advice{Action: "PurchaseSavingsPlans", Saving: 9000, inHub: true})
}

func (st stage) troubled() {
	st.troubledReservations()
	st.troubledQuotas()
	st.wasteful()
}

func (st stage) troubledReservations() {
	serving := st.reserve("serving", "p5.48xlarge", 4, 1, nil)
	st.box.launch("222222222222", scenarioRegion, serving.instanceType, serving.zone, serving)
	st.scalingGroupFor(serving)
	st.failLaunch(0.1, "Insufficient capacity.")
	st.failLaunch(0.2, "We currently do not have sufficient p5.48xlarge capacity in the Availability Zone you requested (us-east-1a).")
	st.failLaunch(0.3, "We currently do not have sufficient p5.48xlarge capacity in the Availability Zone you requested (us-east-1b).")
	st.failLaunch(0.4, "You have requested more vCPU capacity than your current vCPU limit of 768 allows.")
	st.failLaunch(3, "Insufficient capacity.")

	st.reserve("training", "p6e-gb200.36xlarge", 9, 7, func(f *facts) {
		f.isBlock, f.ultraServer, f.end, f.interconnect, f.broken = true, "u-p6e-gb200x36", st.days(3), "impaired", 1
	})
	committed := func(f *facts) { f.wanted, f.commitment, f.commitmentEnd = 4, 90*day, st.days(60) }
	st.reserve("growth", "g6.4xlarge", 3, 3, committed)
	st.reserve("launch", "g6.4xlarge", 0, 0, func(f *facts) { committed(f); f.state, f.start = delayed, st.days(-1) })
	st.box.behavior.DelayDelivery = true
	st.reserve("batch", "g6.4xlarge", 1, 0, func(f *facts) { f.state = "unavailable" })
	st.reserve("forgotten", "g5.xlarge", 2, 0, nil)
}

func (st stage) troubledQuotas() {
	for _, status := range []string{"APPROVED", "APPROVED", "CASE_OPENED"} {
		st.requests = append(st.requests, quotaRequestJSON{"ebs", "L-7A658B76", "Storage for General Purpose SSD (gp3) volumes, in TiB", status, ""})
	}
	for model, tokens := range map[string]float64{"us.example.model-v1": 390_000, "us.example.busy-v1": 300_000, "global.example.busy-v1": 250_000} {
		st.bedrock("EstimatedTPMQuotaUsage", model, tokens)
	}
	st.bedrock("InvocationThrottles", "us.example.model-v1", 40)
	st.bedrock("InvocationThrottles", "us.example.busy-v1", 5)
}

func (st stage) wasteful() {
	claimed := st.volume("gp3", 2048, "available", func(v *volumeXML) {
		v.IOPS, v.Throughput = 4000, 637
		v.Tags = tagsXML(map[string]string{"kubernetes.io/created-for/pvc/name": "checkpoints", "kubernetes.io/created-for/pvc/namespace": "research"})
	})
	st.advise("volume/"+claimed, advice{Action: "Delete", Type: "EbsVolume", From: "gp3", Saving: 150, inHub: true, inOptimizer: true})
	for range 150 {
		st.volume("io1", 16384, "in-use", func(v *volumeXML) { v.IOPS = 20_000 })
	}
	old := st.run("m4.xlarge")
	st.advise("instance/"+old, advice{Action: "Upgrade", Type: "Ec2Instance", From: "m4.xlarge", To: "m7i.xlarge", Saving: 10, inHub: true})
	st.advise("instance/"+st.run("m7i.4xlarge"), advice{Action: "Rightsize", Type: "Ec2Instance", From: "m7i.4xlarge", To: "m7i.xlarge", Saving: 2628, inHub: true, inOptimizer: true})
	st.advise("instance/"+st.run("m7i.2xlarge"), advice{Action: "Rightsize", Type: "Ec2Instance", From: "m7i.2xlarge", To: "m7i.xlarge", Saving: 876, inOptimizer: true})
}

func (st stage) large() {
	for i := range 10_000 {
		st.volume([]string{"gp3", "gp2", "st1", "gp3a"}[i%4], 100, "available", nil)
	}
	for i := range 2_000 {
		st.reserve(fmt.Sprint("team-", i), []string{"g5.xlarge", "g6.xlarge"}[i%2], 2, min(1, i%10), nil)
	}
}
