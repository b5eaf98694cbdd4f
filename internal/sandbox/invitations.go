package sandbox

// The statuses of an invitation.
const (
	invitationPending  = "PENDING"
	invitationAccepted = "ACCEPTED"
	invitationRejected = "REJECTED"
	invitationExpired  = "EXPIRED"
)

const invitationLife = 7 * day

func (l *link) invitationJSON(sh *share) invitationJSON {
	return invitationJSON{
		ARN: l.invitationARN, Share: sh.arn, Sender: sh.owner, Receiver: l.entity,
		Sent: l.made.Unix(), Status: l.invitation,
	}
}

func (l *link) invites(account string) bool { return l.invitation != "" && l.entity == account }

func getInvitations(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	listed := []invitationJSON{}
	for _, sh := range s.shares {
		if sh.region != c.Region || !allows(in.ResourceShareArns, sh.arn) {
			continue
		}
		for _, l := range sh.links {
			if !l.invites(c.Account) {
				continue
			}
			// An invitation takes a while to arrive.
			l.sought++
			if l.sought > s.behavior.LagReads {
				listed = append(listed, l.invitationJSON(sh))
			}
		}
	}
	reply.Invitations, reply.Next, err = page(s, listed, in.NextToken, in.MaxResults)
	return reply, err
}

// findInvitation returns the caller's invitation, if it can still be answered.
func (s *Sandbox) findInvitation(c *call, arn string) (*share, *link, error) {
	for _, sh := range s.shares {
		for _, l := range sh.links {
			if l.invites(c.Account) && l.invitationARN == arn {
				return sh, l, l.checkUnanswered()
			}
		}
	}
	return nil, nil, invalid("ResourceShareInvitationArnNotFoundException", "The invitation was not found.")
}

func (l *link) checkUnanswered() error {
	code, answered := map[string]string{
		invitationAccepted: "ResourceShareInvitationAlreadyAcceptedException",
		invitationRejected: "ResourceShareInvitationAlreadyRejectedException",
		invitationExpired:  "ResourceShareInvitationExpiredException",
	}[l.invitation]
	if answered {
		return invalid(code, "The invitation is %s.", l.invitation)
	}
	return nil
}

func acceptInvitation(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, l, err := s.findInvitation(c, in.ResourceShareInvitationArn)
	if err != nil {
		return ramReply{}, err
	}
	l.invitation = invitationAccepted
	l.accepted = c.now
	return ramReply{Invitation: new(l.invitationJSON(sh))}, nil
}

func rejectInvitation(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, l, err := s.findInvitation(c, in.ResourceShareInvitationArn)
	if err != nil {
		return ramReply{}, err
	}
	l.invitation = invitationRejected
	l.status = dissociated
	return ramReply{Invitation: new(l.invitationJSON(sh))}, nil
}
