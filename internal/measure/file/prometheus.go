package file

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	prometheusAnswer = regexp.MustCompile(`"resultType"|"errorType"|"metric"\s*:\s*\{`)
	// stateMetric is exported for a whole cluster by each replica of one program, so its target tells no series apart.
	stateMetric = regexp.MustCompile(`^(kube|kueue|kai)_`)

	targetLabels = []string{"instance", "job", "endpoint", "service", "prometheus"}
	// podLabels are the exporter's own, except where kube-state-metrics was scraped with honor_labels.
	podLabels = []string{"namespace", "pod", "container"}

	// fullyBusy is the value of each of DCGM's measures for a GPU that never rests.
	fullyBusy = map[string]float64{"DCGM_FI_DEV_GPU_UTIL": 100, "DCGM_FI_PROF_GR_ENGINE_ACTIVE": 1}
)

// prometheusSheet reads a saved answer of query_range.
func (r *reading) prometheusSheet(from source) (*sheet, error) {
	t, err := pointsTable(func(visit func(savedSeries) error) error { return walkPrometheus(from, visit) })
	if err != nil {
		return nil, err
	}
	s, err := r.pointsSheet(t, "a Prometheus answer", "__name__")
	if err != nil {
		return nil, err
	}
	metric := ""
	if chosen := s.chosenIn(t.label("__name__")); len(chosen) > 0 {
		metric = chosen[0]
	}
	isArithmetic := r.spec.valueHasArithmetic()
	device := t.deviceColumn(pointValue)
	switch {
	case fullyBusy[metric] > 0 && !isArithmetic:
		return s, r.countBusyInDCGM(s, metric)
	case stateMetric.MatchString(metric) && t.label("resource") != none:
		// The resource label says what is counted, so the metric's name is no evidence of the unit.
		r.checkMetrics(s, t.label("__name__"), func(name string, _ catalog.Unit) string {
			return objectionToName(name, "")
		})
		err = r.countResources(s, metric)
	default:
		r.checkMetrics(s, t.label("__name__"), objectionToName)
	}
	if err != nil {
		return nil, err
	}
	if device != none && !isArithmetic {
		s.amount = s.amount.ofOneGPU(t.header[device])
	}
	if !stateMetric.MatchString(metric) {
		return s, cmp.Or(r.useLabels(s, s.labelsOfSeries), r.checkRows(s))
	}
	if strings.HasPrefix(metric, "kai_") && !s.filtersBy(t.label("queue_name")) {
		s.caveats = append(s.caveats,
			"A parent queue includes its children, whose GPUs then count twice: name the leaf queues in where.")
	}
	err = s.leaveOutFollowers()
	if err != nil {
		return nil, err
	}
	err = r.useLabels(s, func() []int { return except(s.labelsOfSeries(), s.labelsOfExporter(metric)) })
	// Two pods of one job rise and fall together, and are no replicas.
	s.vagueLabels = nil
	return s, err
}

func walkPrometheus(from source, visit func(savedSeries) error) error {
	type result struct {
		Metric map[string]string
		Values [][2]scalar
	}
	var answer struct {
		Status, Error string
		Warnings      []string
		Data          struct {
			ResultType string
			Result     items[result]
		}
	}
	reader := &answerReader{from: from}
	answer.Data.Result = eachItem(reader, func(series result) error {
		return visit(savedSeries{labels: series.Metric, points: series.Values})
	})
	err := decodeAnswer(reader, &answer)
	switch {
	case err != nil:
		return err
	case answer.Status != "success" && answer.Error == "":
		return fmt.Errorf("the answer's status is %q: save Prometheus's answer unchanged", answer.Status)
	case answer.Status != "success":
		return fmt.Errorf("this is an error from Prometheus, not data: %s", answer.Error)
	case len(answer.Warnings) > 0:
		return fmt.Errorf("the answer has warnings, so it may be partial (%s): query again",
			strings.Join(answer.Warnings, "; "))
	case answer.Data.ResultType != "matrix":
		return fmt.Errorf("this is a %s at one instant, not a history: use query_range", answer.Data.ResultType)
	}
	return nil
}

// countBusyInDCGM counts each GPU once, however many pods share it and servers scrape it.
func (r *reading) countBusyInDCGM(s *sheet, metric string) error {
	if !countsGPUs(r.pool.Unit) {
		return fmt.Errorf("%s says how busy each GPU is: set unit to gpu", metric)
	}
	s.amount = busyGPUs(s.table, pointValue, fullyBusy[metric], metric)
	s.caveats = append(s.caveats, busyCaveat)
	slice, profile := s.label("GPU_I_ID"), s.label("GPU_I_PROFILE")
	s.amount = s.amount.adjusted(func(row []string, busy float64) (float64, error) {
		isWholeGPU := cellIn(row, slice) == "" && cellIn(row, profile) == ""
		if isWholeGPU {
			return busy, nil
		}
		return busy * catalog.ShareOfProfile(cellIn(row, profile)), nil
	})
	err := r.useLabels(s, func() []int {
		device := []int{s.label("UUID")}
		if device[0] == none {
			host := s.firstCalled("hostname")
			if host == none {
				host = s.firstCalled("node", "instance")
			}
			device = []int{s.label("cluster"), host, s.label("gpu")}
		}
		return except(append(device, slice), []int{none})
	})
	s.vagueLabels = nil
	return err
}

// countResources keeps the unit's resources, since one metric of Kubernetes has CPUs, memory and GPUs.
func (r *reading) countResources(s *sheet, metric string) error {
	resource, node := s.label("resource"), s.label("node")
	chosenByWhere := s.filtersBy(resource)
	if !chosenByWhere {
		s.amount.unit = cmp.Or(r.pool.Unit, catalog.GPU)
		s.amount.name += " for " + pluralOf(s.amount.unit)
	}
	if strings.HasPrefix(metric, "kube_pod_") {
		s.caveats = append(s.caveats, "A pod that has finished keeps its requests, which overstates the floor. "+
			"The preset kube_state_metrics leaves such pods out.")
	}
	worth := func(name string) float64 { return r.worthOf(name, chosenByWhere) }
	if !slices.ContainsFunc(s.cells(resource), func(name string) bool { return worth(name) > 0 }) {
		return fmt.Errorf("none of the resources %s is the pool's %s: query another, or name it in where",
			listSome(s.cells(resource)), pluralOf(r.pool.Unit))
	}
	s.amount = s.amount.without(func(row []string) bool {
		isUnscheduled := node != none && row[node] == ""
		return worth(row[resource]) == 0 || isUnscheduled
	})
	s.amount = s.amount.adjusted(func(row []string, value float64) (float64, error) {
		return value * worth(row[resource]), nil
	})
	return nil
}

// worthOf is how many of the pool's units one of a resource is.
func (r *reading) worthOf(resource string, chosenByWhere bool) float64 {
	gpus := r.gpuTypes.gpusIn(resource)
	switch {
	case countsGPUs(r.pool.Unit) && gpus > 0:
		return gpus
	case chosenByWhere || r.pool.Unit == catalog.VCPU && resource == "cpu":
		return 1
	}
	return 0
}

// leaveOutFollowers never counts one of Kueue's followers, which keeps the figures from when it last led.
func (s *sheet) leaveOutFollowers() error {
	role := s.label("replica_role")
	if role == none {
		return nil
	}
	if slices.Equal(s.chosenIn(role), []string{"follower"}) {
		return errors.New("only Kueue's followers are selected, and their figures can be stale: query its leader")
	}
	s.amount = s.amount.without(func(row []string) bool { return row[role] == "follower" })
	return nil
}

func (s *sheet) labelsOfExporter(metric string) []int {
	var labels []int
	for _, name := range targetLabels {
		labels = append(labels, s.label(name))
	}
	for _, name := range podLabels {
		if !strings.HasPrefix(metric, "kube_pod_") || s.label("exported_"+name) != none {
			labels = append(labels, s.label(name))
		}
	}
	return labels
}
