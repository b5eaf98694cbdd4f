package sandbox

import "slices"

func (l *link) invitationJSON(sh *share) invitationJSON {
	return invitationJSON{l.invitationARN, sh.arn, sh.owner, l.entity, l.made.Unix(), l.invitation}
}

func getInvitations(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	listed := []invitationJSON{}
	for _, sh := range s.shares {
		for _, l := range sh.links {
			if l.entity == c.Account && l.invitation != "" && sh.region == c.Region && (len(in.ResourceShareArns) == 0 || slices.Contains(in.ResourceShareArns, sh.arn)) {
				// An invitation takes a while to arrive.
				if l.sought++; l.sought > s.behavior.LagReads {
					listed = append(listed, l.invitationJSON(sh))
				}
			}
		}
	}
	reply.Invitations, reply.Next, err = page(s, listed, in.NextToken, in.MaxResults)
	return reply, err
}

func answerInvitation(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	for _, sh := range s.shares {
		for _, l := range sh.links {
			if l.invitation == "" || l.invitationARN != in.ResourceShareInvitationArn || l.entity != c.Account {
				continue
			}
			if was := map[string]string{"ACCEPTED": "AlreadyAccepted", "REJECTED": "AlreadyRejected", "EXPIRED": "Expired"}[l.invitation]; was != "" {
				return ramReply{}, invalid("ResourceShareInvitation"+was+"Exception", "The invitation is %s.", l.invitation)
			}
			l.invitation = "ACCEPTED"
			l.accepted = c.now
			if c.Action == "RejectResourceShareInvitation" {
				l.invitation, l.status = "REJECTED", dissociated
			}
			return ramReply{Invitation: new(l.invitationJSON(sh))}, nil
		}
	}
	return ramReply{}, invalid("ResourceShareInvitationArnNotFoundException", "The invitation was not found.")
}
