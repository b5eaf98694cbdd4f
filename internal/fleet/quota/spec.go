package quota

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	serviceAndCode   = regexp.MustCompile(`^[\w-]+/l-\w+$`)
	instanceTypeName = regexp.MustCompile(`^[\w-]+\.[\w-]+$`)
)

// Spec names a quota by one of InstanceType, QuotaCode and QuotaName.
type Spec struct {
	Region       string `json:"region"`
	InstanceType string `json:"instance_type"`
	ServiceCode  string `json:"service_code"`
	QuotaCode    string `json:"quota_code"`
	QuotaName    string `json:"quota_name"`
	// ModelID is the Bedrock model or inference profile that draws on the quota.
	ModelID string `json:"model_id"`
}

// ParseSpec reads an instance type, or a service and a code such as ebs/L-7A658B76, in any letter case.
func ParseSpec(text string) (Spec, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	switch {
	case instanceTypeName.MatchString(name):
		return Spec{InstanceType: name}, nil
	case serviceAndCode.MatchString(name):
		service, code, _ := strings.Cut(name, "/")
		return Spec{ServiceCode: service, QuotaCode: strings.ToUpper(code)}, nil
	}
	return Spec{}, fmt.Errorf(
		"%q is neither an instance type nor a service and a code: write it like p5.48xlarge or ebs/L-7A658B76", text)
}

func (s Spec) service() string { return cmp.Or(s.ServiceCode, "ec2") }

// id is equal for two instance types under one quota. A type that is under none stands for itself.
func (s Spec) id() quotaID {
	return quotaID{service: s.service(), code: cmp.Or(s.QuotaCode, vcpuQuotaOf(s.InstanceType), s.InstanceType)}
}

type quotaID struct{ service, code string }

func (id quotaID) String() string { return id.service + "/" + id.code }

func (id quotaID) countsVCPUs() bool { return id.service == "ec2" && vcpuQuotas[id.code] != nil }
