package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const capacityManager = "capacity-manager"

// ingested gives the first and the last hour that Capacity Manager has. They are zero while it is disabled.
func (s *Sandbox) ingested(now time.Time) (first, last time.Time) {
	for _, m := range slices.Concat(s.metrics, s.demandMetrics(now)) {
		for _, sample := range m.Samples {
			at := time.Unix(int64(sample[0]), 0).Truncate(time.Hour)
			if m.Namespace == capacityManager && (first.IsZero() || at.Before(first)) {
				first = at
			}
			if m.Namespace == capacityManager && at.After(last) {
				last = at
			}
		}
	}
	return first, last
}

func getCapacityManagerAttributes(s *Sandbox, c *call) error {
	first, last := s.ingested(c.now)
	status := "enabled"
	if first.IsZero() {
		status = "disabled"
	}
	return replyXML(c, struct {
		Status       string `xml:"capacityManagerStatus"`
		Ingestion    string `xml:"ingestionStatus"`
		Earliest     string `xml:"earliestDatapointTimestamp,omitempty"`
		Latest       string `xml:"latestDatapointTimestamp,omitempty"`
		Organization bool   `xml:"organizationsAccess"`
	}{status, "ingestion-complete", stamp(first), stamp(last), len(s.demands) > 0})
}

// getCapacityManagerData always groups by instance type, and by region if asked to.
func getCapacityManagerData(s *Sandbox, c *call) error {
	start, end, names := c.time("StartTime"), c.time("EndTime"), c.list("MetricName")
	if span := end.Sub(start); span <= 0 || span > 90*day || span%time.Hour != 0 || c.form.Get("Period") != "3600" {
		return invalid("InvalidParameterValue", "A query covers whole hours, for at most 90 days.")
	}
	type key struct {
		at                           int64
		region, instanceType, metric string
	}
	byRegion := slices.Contains(c.list("GroupBy"), "resource-region")
	totals := map[key]float64{}
	for _, m := range slices.Concat(s.metrics, s.demandMetrics(c.now)) {
		if m.Namespace != capacityManager || !slices.Contains(names, m.Name) || slices.ContainsFunc(c.indexes("FilterBy", ".DimensionCondition.Dimension"), func(filter string) bool {
			return !slices.Contains(c.list(filter+".DimensionCondition.Value"), m.Dimensions[c.form.Get(filter+".DimensionCondition.Dimension")])
		}) {
			continue
		}
		region := ""
		if byRegion {
			region = m.Dimensions["resource-region"]
		}
		_, hours := m.summarize(start, end, 3600)
		for at, hour := range hours {
			totals[key{at, region, m.Dimensions["instance-type"], m.Name}] += hour.sum / hour.count
		}
	}
	keys, next, err := queryPage(s, c, slices.SortedFunc(maps.Keys(totals), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.region, b.region),
			cmp.Compare(a.instanceType, b.instanceType), cmp.Compare(a.metric, b.metric))
	}))
	if err != nil {
		return err
	}
	type pointXML struct {
		At           string  `xml:"timestamp"`
		Region       string  `xml:"dimension>resourceRegion,omitempty"`
		InstanceType string  `xml:"dimension>instanceType"`
		Metric       string  `xml:"metricValueSet>item>metric"`
		Value        float64 `xml:"metricValueSet>item>value"`
	}
	var points []pointXML
	for _, k := range keys {
		points = append(points, pointXML{stamp(time.Unix(k.at, 0)), k.region, k.instanceType, k.metric, totals[k]})
	}
	return replyXML(c, struct {
		Points []pointXML `xml:"metricDataResultSet>item"`
		Next   string     `xml:"nextToken,omitempty"`
	}{points, next})
}
