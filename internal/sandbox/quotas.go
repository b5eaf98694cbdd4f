package sandbox

import (
	"cmp"
	"slices"
)

var quotasService = jsonService(map[string]func(*Sandbox, *call) error{
	"GetServiceQuota": jsonAction(getQuota(true)), "GetAWSDefaultServiceQuota": jsonAction(getQuota(false)),
	"ListServiceQuotas": jsonAction(listQuotas(true)), "ListAWSDefaultServiceQuotas": jsonAction(listQuotas(false)),
	"ListRequestedServiceQuotaChangeHistory": jsonAction(listQuotaRequests), "ListRequestedServiceQuotaChangeHistoryByQuota": jsonAction(listQuotaRequests),
})

type quotaJSON struct {
	ServiceCode, QuotaCode, QuotaName string
	Value                             float64
	UsageMetric                       *usageMetricJSON `json:",omitempty"`
	Period                            *periodJSON      `json:",omitempty"`
}

type usageMetricJSON struct {
	MetricNamespace, MetricName, MetricStatisticRecommendation string
	MetricDimensions                                           map[string]string
}

type periodJSON struct {
	PeriodValue int
	PeriodUnit  string
}

type quotaRequestJSON struct {
	ServiceCode, QuotaCode, QuotaName, Status string
	RequestType                               string `json:",omitempty"`
}

// quotas that start with L-SANDBOX are made up, as are all the values.
func (s *Sandbox) quotas(service string, applied bool) []quotaJSON {
	vcpus := float64(cmp.Or(s.behavior.VCPUQuota, 768))
	both := []quotaJSON{
		{ServiceCode: "ec2", QuotaCode: "L-417A185B", QuotaName: "Running On-Demand P instances", Value: vcpus},
		{ServiceCode: "ec2", QuotaCode: "L-DB2E81BA", QuotaName: "Running On-Demand G and VT instances", Value: vcpus},
		{ServiceCode: "ec2", QuotaCode: "L-1216C47A", QuotaName: "Running On-Demand Standard instances", Value: vcpus},
		{ServiceCode: "bedrock", QuotaCode: "L-SANDBOX1", QuotaName: "Cross-region model inference tokens per minute for Example Model", Value: 400_000},
		{ServiceCode: "bedrock", QuotaCode: "L-SANDBOX2", QuotaName: "Global cross-region model inference tokens per minute for Example Model"},
	}
	if !applied {
		for i := range both {
			both[i].Value = map[string]float64{"bedrock": 2_000_000}[both[i].ServiceCode]
		}
		both = append(both,
			quotaJSON{ServiceCode: "ec2", QuotaCode: "L-2C3B7624", QuotaName: "Running On-Demand Trn instances"},
			quotaJSON{ServiceCode: "ec2", QuotaCode: "L-SANDBOX3", QuotaName: "Launch template versions", Value: 10_000},
			quotaJSON{ServiceCode: "ebs", QuotaCode: "L-7A658B76", QuotaName: "Storage for General Purpose SSD (gp3) volumes, in TiB", Value: 50},
			quotaJSON{
				ServiceCode: "kms", QuotaCode: "L-SANDBOX4", QuotaName: "Decrypt request rate", Value: 100, Period: &periodJSON{1, "SECOND"},
				UsageMetric: &usageMetricJSON{"AWS/Usage", "CallCount", "Sum", map[string]string{"Resource": "Decrypt"}},
			})
	}
	return slices.DeleteFunc(both, func(q quotaJSON) bool { return q.ServiceCode != service })
}

type quotaQuery struct{ ServiceCode, QuotaCode, NextToken string }

type quotaReply struct {
	Quota           *quotaJSON         `json:",omitempty"`
	Quotas          []quotaJSON        `json:",omitempty"`
	RequestedQuotas []quotaRequestJSON `json:",omitempty"`
	NextToken       string             `json:",omitempty"`
}

func getQuota(applied bool) func(*Sandbox, *call, quotaQuery) (quotaReply, error) {
	return func(s *Sandbox, _ *call, in quotaQuery) (quotaReply, error) {
		for _, quota := range s.quotas(in.ServiceCode, applied) {
			if quota.QuotaCode == in.QuotaCode {
				return quotaReply{Quota: &quota}, nil
			}
		}
		return quotaReply{}, invalid("NoSuchResourceException", "The quota does not exist.")
	}
}

func listQuotas(applied bool) func(*Sandbox, *call, quotaQuery) (quotaReply, error) {
	return func(s *Sandbox, _ *call, in quotaQuery) (reply quotaReply, err error) {
		reply.Quotas, reply.NextToken, err = page(s, s.quotas(in.ServiceCode, applied), in.NextToken, 100)
		return reply, err
	}
}

func listQuotaRequests(s *Sandbox, c *call, in quotaQuery) (reply quotaReply, err error) {
	requests := slices.DeleteFunc(slices.Clone(s.estateOf(c.Account, c.Region).requests), func(r quotaRequestJSON) bool {
		return in.QuotaCode != "" && r.QuotaCode != in.QuotaCode
	})
	reply.RequestedQuotas, reply.NextToken, err = page(s, requests, in.NextToken, 100)
	return reply, err
}
