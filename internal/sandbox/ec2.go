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

		"RunInstances":              idempotent(runInstances),
		"TerminateInstances":        terminateInstances,
		"DescribeInstances":         describeInstances,
		"DescribeInstanceAttribute": describeInstanceAttribute,
		"ModifyInstanceAttribute":   modifyInstanceAttribute,
		"DescribeImages":            describeImages,
		"GetInstanceUefiData":       describeNone("uefiData"),

		"CreateLaunchTemplate":           idempotent(createLaunchTemplate),
		"DescribeLaunchTemplates":        describeObjects(templateKind),
		"ModifyLaunchTemplate":           onObject(templateKind, modifyLaunchTemplate),
		"DeleteLaunchTemplate":           onObject(templateKind, deleteLaunchTemplate),
		"CreateLaunchTemplateVersion":    idempotent(createTemplateVersion),
		"DescribeLaunchTemplateVersions": onObject(templateKind, describeTemplateVersions),
		"DeleteLaunchTemplateVersions":   onObject(templateKind, deleteTemplateVersions),

		"CreateVpc":                 createVPC,
		"DescribeVpcs":              describeObjects(vpcKind),
		"DescribeVpcAttribute":      onObject(vpcKind, describeVPCAttribute),
		"ModifyVpcAttribute":        onObject(vpcKind, modifyVPCAttribute),
		"DeleteVpc":                 onObject(vpcKind, deleteVPC),
		"DescribeRouteTables":       describeObjects(routeTableKind),
		"DescribeNetworkAcls":       describeNone("networkAclSet"),
		"DescribeNetworkInterfaces": describeNone("networkInterfaceSet"),
		"DescribeVpcEndpoints":      describeNone("vpcEndpointSet"),
		"CreateSubnet":              createSubnet,
		"DescribeSubnets":           describeObjects(subnetKind),
		"ModifySubnetAttribute":     onObject(subnetKind, modifySubnetAttribute),
		"DeleteSubnet":              onObject(subnetKind, deleteSubnet),
		"CreatePlacementGroup":      createPlacementGroup,
		"DescribePlacementGroups":   describeObjects(placementGroupKind),
		"DeletePlacementGroup":      onObject(placementGroupKind, deletePlacementGroup),

		"CreateSecurityGroup":           createSecurityGroup,
		"DescribeSecurityGroups":        describeSecurityGroups,
		"DeleteSecurityGroup":           onObject(securityGroupKind, deleteSecurityGroup),
		"AuthorizeSecurityGroupIngress": authorize(ingress),
		"AuthorizeSecurityGroupEgress":  authorize(egress),
		"RevokeSecurityGroupIngress":    revoke(ingress),
		"RevokeSecurityGroupEgress":     revoke(egress),
		"DescribeSecurityGroupRules":    describeObjects(ruleKind),
		"ModifySecurityGroupRules":      onObject(securityGroupKind, modifyRules),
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

var zoneKind = &kind{filters: map[string]string{
	"zone-name": "ZoneName", "zone-id": "ZoneId", "zone-type": "ZoneType", "state": "ZoneState",
	"region-name": "RegionName", "opt-in-status": "OptInStatus", "group-name": "GroupName",
	"network-border-group": "NetworkBorderGroup",
}}

func describeZones(_ *Sandbox, c *call) error {
	wanted := zoneKind.readFilters(c)
	var zones []params
	for z := zone(1); z <= zonesPerRegion; z++ {
		name, id := z.name(c.Region, c.Account), z.id(c.Region)
		fields := params{
			"ZoneName": name, "ZoneId": id, "ZoneState": "available", "ZoneType": "availability-zone",
			"RegionName": c.Region, "GroupName": c.Region + "-zg-1", "NetworkBorderGroup": c.Region,
			"OptInStatus": "opt-in-not-required",
		}
		if allows(c.list("ZoneName"), name) && allows(c.list("ZoneId"), id) && zoneKind.passes(wanted, fields, nil) {
			zones = append(zones, fields)
		}
	}
	if c.malformed != nil {
		return c.malformed
	}
	slices.SortFunc(zones, func(a, b params) int { return strings.Compare(a["ZoneName"], b["ZoneName"]) })
	out := params{}
	out.putItems("availabilityZoneInfo", zones)
	return replyEC2(c, out)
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
