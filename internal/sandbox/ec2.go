package sandbox

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var ec2Service = service{
	parse: parseForm,
	actions: map[string]action{
		"DescribeAvailabilityZones":                        describeZones,
		"DescribeRegions":                                  describeRegions,
		"DescribeVolumes":                                  describeVolumes,
		"DescribeCapacityBlockStatus":                      describeBlockStatus,
		"CreateCapacityReservation":                        idempotent(createReservation),
		"DescribeCapacityReservations":                     describeReservations,
		"ModifyCapacityReservation":                        modifyReservation,
		"CancelCapacityReservation":                        cancelReservation,
		"DescribeTags":                                     describeTags,
		"CreateTags":                                       createTags,
		"DeleteTags":                                       deleteTags,
		"CreateCapacityReservationCancellationQuote":       idempotent(createCancellationQuote),
		"DescribeCapacityReservationCancellationQuotes":    describeCancellationQuotes,
		"CreateCapacityReservationDateChangeQuote":         idempotent(createDateChangeQuote),
		"DescribeCapacityBlockOfferings":                   describeBlockOfferings,
		"PurchaseCapacityBlock":                            purchaseBlock,
		"DescribeCapacityBlockExtensionOfferings":          describeExtensionOfferings,
		"PurchaseCapacityBlockExtension":                   purchaseExtension,
		"DescribeCapacityBlockExtensionHistory":            describeExtensionHistory,
		"CreateCapacityReservationBySplitting":             idempotent(splitReservation),
		"MoveCapacityReservationInstances":                 idempotent(moveInstances),
		"CreateInterruptibleCapacityReservationAllocation": idempotent(createLoan),
		"UpdateInterruptibleCapacityReservationAllocation": updateLoan,
		"GetCapacityReservationUsage":                      getUsage,
		"AssociateCapacityReservationBillingOwner":         associateBillingOwner,
		"DisassociateCapacityReservationBillingOwner":      disassociateBillingOwner,
		"AcceptCapacityReservationBillingOwnership":        answerBillingRequest(accepted),
		"RejectCapacityReservationBillingOwnership":        answerBillingRequest(rejected),
		"DescribeCapacityReservationBillingRequests":       describeBillingRequests,
		"DescribeReservedInstances":                        describeReservedInstances,
		"DescribeInstanceTypes":                            describeInstanceTypes,
		"GetCapacityManagerAttributes":                     getCapacityManagerAttributes,
		"GetCapacityManagerMetricData":                     getCapacityManagerData,
		"RunInstances":                                     runInstances,
		"TerminateInstances":                               terminateInstances,
		"DescribeInstances":                                describeInstances,
		"CreateLaunchTemplate":                             createLaunchTemplate,
		"DescribeLaunchTemplates":                          describeLaunchTemplates,
		"DescribeLaunchTemplateVersions":                   describeLaunchTemplateVersions,
		"DeleteLaunchTemplate":                             deleteLaunchTemplate,
	},
	fail: func(c *call, err *apiError) {
		_ = encodeXML(c, "Response", struct {
			Code    string `xml:"Errors>Error>Code"`
			Message string `xml:"Errors>Error>Message"`
		}{err.code, err.message})
	},
	throttled: apiError{http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded."},
	internal:  apiError{http.StatusInternalServerError, "InternalError", internalMessage},
	denied:    apiError{http.StatusForbidden, "UnauthorizedOperation", deniedMessage},
}

// refuse answers a call that the resource's state does not allow. AWS documents no code for that.
func (s *Sandbox) refuse(format string, args ...any) error {
	code := "IncorrectState"
	if s.otherwise(StateErrorsAreGeneric) {
		code = []string{"InvalidParameterValue", "UnsupportedOperation"}[len(s.calls)%2]
	}
	return invalid(code, format, args...)
}

const zonesPerRegion = 6

// zone is the number in a zone's ID, from 1. Its name depends on who asks.
type zone int

// compass shortens a region as zone IDs do: us-east-1 becomes use1.
var compass = strings.NewReplacer(
	"north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g", "-", "",
)

func (z zone) id(region string) string { return fmt.Sprintf("%s-az%d", compass.Replace(region), z) }

// name rotates the letters by the last digit of the account, since AWS gives accounts different names for one zone.
func (z zone) name(region, account string) string {
	shift := int(account[len(account)-1]-'0') + zonesPerRegion - 1
	return region + string(rune('a'+(int(z)-1+shift)%zonesPerRegion))
}

// zone is 0 when neither a name nor an ID matches.
func (c *call) zone(name, id string) zone {
	for z := zone(1); z <= zonesPerRegion; z++ {
		if z.name(c.Region, c.Account) == name || z.id(c.Region) == id {
			return z
		}
	}
	return 0
}

func describeZones(_ *Sandbox, c *call) error {
	type zoneXML struct {
		Name   string `xml:"zoneName"`
		ID     string `xml:"zoneId"`
		Region string `xml:"regionName"`
		State  string `xml:"zoneState"`
		Type   string `xml:"zoneType"`
	}
	var zones []zoneXML
	for z := zone(1); z <= zonesPerRegion; z++ {
		zones = append(zones, zoneXML{
			Name: z.name(c.Region, c.Account), ID: z.id(c.Region), Region: c.Region,
			State: "available", Type: "availability-zone",
		})
	}
	slices.SortFunc(zones, func(a, b zoneXML) int { return strings.Compare(a.Name, b.Name) })
	return replyXML(c, struct {
		Zones []zoneXML `xml:"availabilityZoneInfo>item"`
	}{zones})
}

var typeName = regexp.MustCompile(`^[a-z][a-z0-9-]*\.(?:(\d*)(xlarge)|(large|medium|small|micro|nano)|metal.*)$`)

// vcpus goes by the size's name, which is right for most types. It is 0 for a name that is no type.
func vcpus(instanceType string) int {
	size := typeName.FindStringSubmatch(instanceType)
	switch {
	case size == nil:
		return 0
	case size[2] != "":
		multiple, _ := strconv.Atoi(size[1])
		return 4 * max(1, multiple)
	case size[3] != "":
		return 2
	}
	return 96
}
