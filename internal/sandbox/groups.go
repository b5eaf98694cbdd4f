package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var groupPaths = map[string]string{
	"POST /groups": "CreateGroup", "POST /groups-list": "ListGroups", "POST /get-group": "GetGroup", "POST /update-group": "UpdateGroup",
	"POST /delete-group": "DeleteGroup", "POST /get-group-configuration": "GetGroupConfiguration", "POST /group-resources": "GroupResources",
	"POST /ungroup-resources": "UngroupResources", "POST /list-group-resources": "ListGroupResources",
	"GET /tags": "GetTags", "PUT /tags": "Tag", "PATCH /tags": "Untag",
}

var groupsService = service{
	parse: func(c *call) error {
		path := c.request.URL.Path
		c.Action = cmp.Or(groupPaths[c.request.Method+" "+path[max(0, strings.LastIndex(path, "/")):]], path)
		return nil
	},
	actions: map[string]func(*Sandbox, *call) error{
		"CreateGroup":           jsonAction(createGroup),
		"ListGroups":            jsonAction(listGroups),
		"GetGroup":              onGroup(describeGroup),
		"GetGroupConfiguration": onGroup(describeGroup),
		"GetTags":               onGroup(describeGroup),
		"UpdateGroup":           onGroup(updateGroup),
		"Tag":                   onGroup(updateGroup),
		"Untag":                 onGroup(updateGroup),
		"DeleteGroup":           onGroup(deleteGroup),
		"GroupResources":        onGroup(changeMembers),
		"UngroupResources":      onGroup(changeMembers),
		"ListGroupResources":    onGroup(listMembers),
	},
	fail:      failJSON,
	throttled: apiError{http.StatusTooManyRequests, "TooManyRequestsException", "Rate exceeded"},
	internal:  apiError{http.StatusInternalServerError, "InternalServerErrorException", "An internal error has occurred."},
	denied:    apiError{http.StatusForbidden, "ForbiddenException", "You are not authorized to perform this operation."},
}

type group struct {
	groupJSON
	owner, region string
	configuration []groupSetting
	tags          map[string]string
	members       []*reservation
	// joining are members that the next listing will not show yet.
	joining []*reservation
}

type groupJSON struct {
	GroupArn, Name string
	Description    string `json:",omitempty"`
}

type groupIdentifier struct{ GroupArn, GroupName string }

type groupSetting struct {
	Type       string
	Parameters []struct {
		Name   string
		Values []string
	} `json:",omitempty"`
}

type groupRequest struct {
	Name, Group, GroupName, NextToken string
	Description                       *string
	MaxResults                        int
	Configuration                     []groupSetting
	Tags                              map[string]string
	Keys, ResourceArns                []string
}

type memberJSON struct {
	ResourceArn                           string
	ResourceType, ErrorCode, ErrorMessage string `json:",omitempty"`
}

type groupReply struct {
	Group              *groupJSON                              `json:",omitempty"`
	GroupIdentifiers   []groupIdentifier                       `json:",omitzero"`
	GroupConfiguration *struct{ Configuration []groupSetting } `json:",omitempty"`
	Tags               map[string]string                       `json:",omitempty"`
	Succeeded          []string                                `json:",omitempty"`
	Pending, Failed    []memberJSON                            `json:",omitempty"`
	Resources          []struct{ Identifier memberJSON }       `json:",omitempty"`
	NextToken          string                                  `json:",omitempty"`
}

func (s *Sandbox) findGroup(c *call, nameOrARN string) *group {
	for _, g := range s.groups {
		if g.owner == c.Account && g.region == c.Region && (g.Name == nameOrARN || g.GroupArn == nameOrARN) {
			return g
		}
	}
	return nil
}

func onGroup(handle func(*Sandbox, *call, *group, groupRequest) (groupReply, error)) func(*Sandbox, *call) error {
	return jsonAction(func(s *Sandbox, c *call, in groupRequest) (groupReply, error) {
		inPath := strings.TrimSuffix(strings.TrimPrefix(c.request.URL.Path, "/resources/"), "/tags")
		g := s.findGroup(c, cmp.Or(in.Group, in.GroupName, inPath))
		if g == nil {
			return groupReply{}, &apiError{http.StatusNotFound, "NotFoundException", "Cannot find group."}
		}
		if s.otherwise(EndedMembersLeaveGroups) {
			g.members = slices.DeleteFunc(g.members, func(r *reservation) bool { return !r.live() })
		}
		return handle(s, c, g, in)
	})
}

var (
	groupName        = regexp.MustCompile(`^[\w.-]{1,300}$`)
	groupDescription = regexp.MustCompile(`^[\w\s.-]*$`)
)

func createGroup(s *Sandbox, c *call, in groupRequest) (groupReply, error) {
	switch {
	case !groupName.MatchString(in.Name) || strings.HasPrefix(strings.ToLower(in.Name), "aws"):
		return groupReply{}, invalid("BadRequestException", "The group name is not valid.")
	case s.findGroup(c, in.Name) != nil:
		return groupReply{}, invalid("BadRequestException", "Cannot create group: group already exists")
	case len(in.Configuration) != 2 || !slices.ContainsFunc(in.Configuration, func(item groupSetting) bool { return item.Type == "AWS::EC2::CapacityReservationPool" }):
		return groupReply{}, invalid("BadRequestException", "The sandbox has only Capacity Reservation groups.")
	}
	g := &group{owner: c.Account, region: c.Region, configuration: in.Configuration, tags: map[string]string{}}
	g.Name, g.GroupArn = in.Name, "arn:aws:resource-groups:"+c.Region+":"+c.Account+":group/"+in.Name
	reply, err := updateGroup(s, c, g, in)
	if err == nil {
		s.groups = append(s.groups, g)
	}
	return reply, err
}

func describeGroup(_ *Sandbox, _ *call, g *group, _ groupRequest) (groupReply, error) {
	return groupReply{Group: &g.groupJSON, GroupConfiguration: &struct{ Configuration []groupSetting }{g.configuration}, Tags: g.tags}, nil
}

func updateGroup(s *Sandbox, c *call, g *group, in groupRequest) (groupReply, error) {
	if overTagLimit(g.tags, in.Tags) {
		return groupReply{}, invalid("BadRequestException", "A group can have at most %d tags.", maxTags)
	}
	if in.Description != nil {
		if !groupDescription.MatchString(*in.Description) {
			return groupReply{}, invalid("BadRequestException", "The description is not valid.")
		}
		g.Description = *in.Description
	}
	maps.Copy(g.tags, in.Tags)
	for _, key := range in.Keys {
		delete(g.tags, key)
	}
	return describeGroup(s, c, g, in)
}

func deleteGroup(s *Sandbox, _ *call, g *group, _ groupRequest) (groupReply, error) {
	s.groups = slices.DeleteFunc(s.groups, func(other *group) bool { return other == g })
	return groupReply{Group: &g.groupJSON}, nil
}

func listGroups(s *Sandbox, c *call, _ groupRequest) (groupReply, error) {
	reply := groupReply{GroupIdentifiers: []groupIdentifier{}}
	for _, g := range s.groups {
		if g.owner == c.Account && g.region == c.Region {
			reply.GroupIdentifiers = append(reply.GroupIdentifiers, groupIdentifier{g.GroupArn, g.Name})
		}
	}
	return reply, nil
}

// changeMembers answers 200 even when every ARN fails.
func changeMembers(s *Sandbox, c *call, g *group, in groupRequest) (reply groupReply, err error) {
	if len(in.ResourceArns) < 1 || len(in.ResourceArns) > 10 {
		return reply, invalid("BadRequestException", "ResourceArns must have 1 to 10 items.")
	}
	for _, arn := range in.ResourceArns {
		r, problem := s.byID(arn), ""
		switch member := slices.Contains(g.members, r); {
		case c.Action == "UngroupResources" && member:
			g.members = slices.DeleteFunc(g.members, func(other *reservation) bool { return other == r })
		case c.Action == "UngroupResources", member:
			problem = "The resource's membership is already as asked."
		case r == nil || !s.visible(c, r):
			problem = "The resource was not found."
		case r.state != active:
			problem = "The Capacity Reservation is not active."
		case (r.isBlock || r.lender != "") && s.otherwise(GroupsRefuseOtherKinds):
			problem = "The group does not take this type of reservation."
		default:
			if g.members = append(g.members, r); s.behavior.LagReads > 0 {
				g.joining, reply.Pending = append(g.joining, r), append(reply.Pending, memberJSON{ResourceArn: arn})
				continue
			}
		}
		if problem == "" {
			reply.Succeeded = append(reply.Succeeded, arn)
		} else {
			reply.Failed = append(reply.Failed, memberJSON{ResourceArn: arn, ErrorCode: "ValidationError", ErrorMessage: problem})
		}
	}
	return reply, nil
}

func listMembers(s *Sandbox, _ *call, g *group, in groupRequest) (reply groupReply, err error) {
	var listed []struct{ Identifier memberJSON }
	for _, r := range g.members {
		if !slices.Contains(g.joining, r) {
			listed = append(listed, struct{ Identifier memberJSON }{memberJSON{ResourceArn: r.arn(), ResourceType: "AWS::EC2::CapacityReservation"}})
		}
	}
	if reply.Resources, reply.NextToken, err = page(s, listed, in.NextToken, cmp.Or(in.MaxResults, 50)); reply.NextToken == "" {
		g.joining = nil
	}
	return reply, err
}
