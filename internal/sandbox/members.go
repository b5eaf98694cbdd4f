package sandbox

import "slices"

// The calls that change a group's members answer 200 even when every ARN fails.

const alreadyAsAsked = "The resource's membership is already as asked."

func checkBatch(arns []string) error {
	if len(arns) < 1 || len(arns) > 10 {
		return invalid("BadRequestException", "ResourceArns must have 1 to 10 items.")
	}
	return nil
}

func failedMember(arn, problem string) memberJSON {
	return memberJSON{ResourceArn: arn, ErrorCode: "ValidationError", ErrorMessage: problem}
}

// whyNotMember is empty if the reservation can join the group.
func (s *Sandbox) whyNotMember(c *call, g *group, r *reservation) string {
	if r == nil || !s.visible(c, r) {
		return "The resource was not found."
	}
	otherKind := r.isBlock || r.isLoan()
	switch {
	case slices.Contains(g.members, r):
		return alreadyAsAsked
	case r.state != active:
		return "The Capacity Reservation is not active."
	case otherKind && s.otherwise(GroupsRefuseOtherKinds):
		return "The group does not take this type of reservation."
	}
	return ""
}

func addMembers(s *Sandbox, c *call, g *group, in groupRequest) (reply groupReply, err error) {
	if err := checkBatch(in.ResourceArns); err != nil {
		return reply, err
	}
	for _, arn := range in.ResourceArns {
		r := s.byID(arn)
		problem := s.whyNotMember(c, g, r)
		if problem != "" {
			reply.Failed = append(reply.Failed, failedMember(arn, problem))
			continue
		}
		g.members = append(g.members, r)
		s.absorbForGroup(g, r)
		if s.behavior.LagReads > 0 {
			g.joining = append(g.joining, r)
			reply.Pending = append(reply.Pending, memberJSON{ResourceArn: arn})
		} else {
			reply.Succeeded = append(reply.Succeeded, arn)
		}
	}
	return reply, nil
}

func removeMembers(s *Sandbox, _ *call, g *group, in groupRequest) (reply groupReply, err error) {
	if err := checkBatch(in.ResourceArns); err != nil {
		return reply, err
	}
	for _, arn := range in.ResourceArns {
		at := slices.Index(g.members, s.byID(arn))
		if at < 0 {
			reply.Failed = append(reply.Failed, failedMember(arn, alreadyAsAsked))
			continue
		}
		g.members = slices.Delete(g.members, at, at+1)
		reply.Succeeded = append(reply.Succeeded, arn)
	}
	return reply, nil
}

func listMembers(s *Sandbox, _ *call, g *group, in groupRequest) (reply groupReply, err error) {
	var listed []listedMember
	for _, r := range g.members {
		if !slices.Contains(g.joining, r) {
			member := memberJSON{ResourceArn: r.arn(), ResourceType: "AWS::EC2::CapacityReservation"}
			listed = append(listed, listedMember{member})
		}
	}
	reply.Resources, reply.NextToken, err = groupPage(s, listed, in.NextToken, in.MaxResults)
	if reply.NextToken == "" {
		g.joining = nil
	}
	return reply, err
}
