package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var groupPaths = map[string]string{
	"POST /groups":                  "CreateGroup",
	"POST /groups-list":             "ListGroups",
	"POST /get-group":               "GetGroup",
	"POST /update-group":            "UpdateGroup",
	"POST /delete-group":            "DeleteGroup",
	"POST /get-group-configuration": "GetGroupConfiguration",
	"POST /group-resources":         "GroupResources",
	"POST /ungroup-resources":       "UngroupResources",
	"POST /list-group-resources":    "ListGroupResources",
	"GET /tags":                     "GetTags",
	"PUT /tags":                     "Tag",
	"PATCH /tags":                   "Untag",
}

var groupsService = service{
	parse: func(c *call) error {
		path := c.request.URL.Path
		lastPart := path[max(0, strings.LastIndex(path, "/")):]
		c.Action = cmp.Or(groupPaths[c.request.Method+" "+lastPart], path)
		return nil
	},
	actions: map[string]action{
		"CreateGroup":           jsonAction(createGroup),
		"ListGroups":            jsonAction(listGroups),
		"GetGroup":              onGroup(describeGroup),
		"GetGroupConfiguration": onGroup(describeGroup),
		"GetTags":               onGroup(describeGroup),
		"UpdateGroup":           onGroup(updateGroup),
		"Tag":                   onGroup(updateGroup),
		"Untag":                 onGroup(updateGroup),
		"DeleteGroup":           onGroup(deleteGroup),
		"GroupResources":        onGroup(addMembers),
		"UngroupResources":      onGroup(removeMembers),
		"ListGroupResources":    onGroup(listMembers),
	},
	fail:      failJSON,
	throttled: apiError{http.StatusTooManyRequests, "TooManyRequestsException", "Rate exceeded"},
	internal:  apiError{http.StatusInternalServerError, "InternalServerErrorException", internalMessage},
	denied:    apiError{http.StatusForbidden, "ForbiddenException", deniedMessage},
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

type groupConfiguration struct{ Configuration []groupSetting }

type listedMember struct{ Identifier memberJSON }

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
	Group              *groupJSON          `json:",omitempty"`
	GroupIdentifiers   []groupIdentifier   `json:",omitzero"`
	GroupConfiguration *groupConfiguration `json:",omitempty"`
	Tags               map[string]string   `json:",omitempty"`
	Succeeded          []string            `json:",omitempty"`
	Pending, Failed    []memberJSON        `json:",omitempty"`
	Resources          []listedMember      `json:",omitempty"`
	NextToken          string              `json:",omitempty"`
}

func (s *Sandbox) findGroup(c *call, nameOrARN string) *group {
	for _, g := range s.groups {
		named := g.Name == nameOrARN || g.GroupArn == nameOrARN
		if named && g.owner == c.Account && g.region == c.Region {
			return g
		}
	}
	return nil
}

func onGroup(handle func(*Sandbox, *call, *group, groupRequest) (groupReply, error)) action {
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

func isReservationPool(configuration []groupSetting) bool {
	var types []string
	for _, setting := range configuration {
		types = append(types, setting.Type)
	}
	slices.Sort(types)
	return slices.Equal(types, []string{"AWS::EC2::CapacityReservationPool", "AWS::ResourceGroups::Generic"})
}

func createGroup(s *Sandbox, c *call, in groupRequest) (groupReply, error) {
	switch {
	case !groupName.MatchString(in.Name) || strings.HasPrefix(strings.ToLower(in.Name), "aws"):
		return groupReply{}, invalid("BadRequestException", "The group name is not valid.")
	case s.findGroup(c, in.Name) != nil:
		return groupReply{}, invalid("BadRequestException", "Cannot create group: group already exists")
	case !isReservationPool(in.Configuration):
		return groupReply{}, invalid("BadRequestException", "The sandbox has only Capacity Reservation groups.")
	}
	g := &group{owner: c.Account, region: c.Region, configuration: in.Configuration, tags: map[string]string{}}
	g.Name = in.Name
	g.GroupArn = arnOf("resource-groups", c.Region, c.Account, "group/"+in.Name)
	reply, err := updateGroup(s, c, g, in)
	if err == nil {
		s.groups = append(s.groups, g)
	}
	return reply, err
}

func describeGroup(_ *Sandbox, _ *call, g *group, _ groupRequest) (groupReply, error) {
	return groupReply{Group: &g.groupJSON, GroupConfiguration: &groupConfiguration{g.configuration}, Tags: g.tags}, nil
}

func updateGroup(s *Sandbox, c *call, g *group, in groupRequest) (groupReply, error) {
	if overTagLimit(g.tags, in.Tags) {
		return groupReply{}, invalid("BadRequestException", "A group can have at most %d tags.", maxTags)
	}
	if in.Description != nil {
		if len(*in.Description) > 1024 || !groupDescription.MatchString(*in.Description) {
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

func listGroups(s *Sandbox, c *call, _ groupRequest) (reply groupReply, err error) {
	listed := []groupIdentifier{}
	for _, g := range s.groups {
		if g.owner == c.Account && g.region == c.Region {
			listed = append(listed, groupIdentifier{g.GroupArn, g.Name})
		}
	}
	// This call alone has its paging in the URL.
	query := c.request.URL.Query()
	size, err := strconv.Atoi(cmp.Or(query.Get("maxResults"), "0"))
	if err != nil {
		return reply, invalid("BadRequestException", "MaxResults must be a number.")
	}
	reply.GroupIdentifiers, reply.NextToken, err = groupPage(s, listed, query.Get("nextToken"), size)
	return reply, err
}

func groupPage[T any](s *Sandbox, items []T, token string, size int) ([]T, string, error) {
	const largest = 50
	if size < 0 || size > largest {
		return nil, "", invalid("BadRequestException", "MaxResults must be from 1 to %d.", largest)
	}
	return page(s, items, token, cmp.Or(size, largest))
}
