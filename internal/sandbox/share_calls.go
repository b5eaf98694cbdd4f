package sandbox

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
)

func (sh *share) render(account string) *shareJSON {
	x := &shareJSON{ARN: sh.arn, Name: sh.name, Owner: sh.owner, External: sh.external, Status: "ACTIVE"}
	if !sh.deleted.IsZero() {
		x.Status = "DELETED"
	}
	if account == sh.owner {
		for _, key := range slices.Sorted(maps.Keys(sh.tags)) {
			x.Tags = append(x.Tags, ramTag{key, sh.tags[key]})
		}
	}
	return x
}

func unknownShare(arn string) error {
	return invalid("UnknownResourceException", "ResourceShare %s could not be found.", arn)
}

func (s *Sandbox) ownShare(c *call, arn string) (*share, error) {
	for _, sh := range s.shares {
		if sh.arn == arn && sh.owner == c.Account && sh.deleted.IsZero() {
			return sh, nil
		}
	}
	return nil, unknownShare(arn)
}

// listedShares are the caller's own shares, or those of others that reach it.
func (s *Sandbox) listedShares(c *call, in ramRequest) []*share {
	var shares []*share
	for _, sh := range s.shares {
		listed := sh.owner == c.Account
		if in.ResourceOwner == "OTHER-ACCOUNTS" {
			listed = slices.Contains(s.audience(sh), c.Account)
		}
		if listed && sh.region == c.Region && allows(in.ResourceShareArns, sh.arn) {
			shares = append(shares, sh)
		}
	}
	return shares
}

func (s *Sandbox) newRAMARN(c *call, kind string) string {
	return arnOf("ram", c.Region, c.Account, kind+"/"+s.newUUID())
}

func createShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	for _, sh := range s.shares {
		repeated := in.ClientToken != "" && sh.token == in.ClientToken && sh.owner == c.Account && sh.region == c.Region
		if repeated && sh.parameters != string(c.body) {
			return ramReply{}, invalid("IdempotentParameterMismatchException",
				"The client token was used with other parameters.")
		}
		if repeated {
			return ramReply{Share: sh.render(c.Account)}, nil
		}
	}
	sh := &share{
		arn: s.newRAMARN(c, "resource-share"), name: in.Name, owner: c.Account, region: c.Region,
		token: in.ClientToken, parameters: string(c.body), tags: map[string]string{},
		external: in.AllowExternalPrincipals == nil || *in.AllowExternalPrincipals,
	}
	if err := sh.tag(in.Tags); err != nil {
		return ramReply{}, err
	}
	if _, err := s.link(c, sh, in); err != nil {
		return ramReply{}, err
	}
	s.shares = append(s.shares, sh)
	return ramReply{Share: sh.render(c.Account)}, nil
}

var organizationPrincipal = regexp.MustCompile(`^arn:aws[a-z-]*:organizations::\d{12}:(organization|ou)/o-`)

// link associates all the resources and principals of a request, or none.
func (s *Sandbox) link(c *call, sh *share, in ramRequest) ([]linkJSON, error) {
	var links []*link
	for _, arn := range in.ResourceArns {
		r := s.byID(arn)
		if r == nil || r.arn() != arn || !c.owns(r) {
			return nil, invalid("OperationNotPermittedException", "You do not own the resource %s in this Region.", arn)
		}
		links = append(links, &link{kind: resourceKind, entity: arn, status: associating, made: c.now})
	}
	for _, principal := range in.Principals {
		l, err := s.linkPrincipal(c, sh, principal)
		if err != nil {
			return nil, err
		}
		links = append(links, l)
	}
	replies := []linkJSON{}
	for _, l := range links {
		alreadyLinked := slices.Contains(sh.entities(l.kind, associating, associated), l.entity)
		if !alreadyLinked {
			sh.links = slices.DeleteFunc(sh.links, func(old *link) bool { return old.entity == l.entity })
			sh.links = append(sh.links, l)
		}
		replies = append(replies, l.render(sh))
	}
	return replies, nil
}

// linkPrincipal invites an account that is outside the organization.
func (s *Sandbox) linkPrincipal(c *call, sh *share, principal string) (*link, error) {
	isAccount := accountID.MatchString(principal)
	wellFormed := isAccount || organizationPrincipal.MatchString(principal)
	if !wellFormed || principal == c.Account {
		return nil, invalid("InvalidParameterException", "Principal %s is not valid.", principal)
	}
	l := &link{kind: personKind, entity: principal, status: associating, made: c.now}
	if s.isInside(sh, principal) {
		return l, nil
	}
	if !sh.external || !isAccount {
		return nil, invalid("OperationNotPermittedException",
			"The resource share can be shared only within your AWS Organization, and %s is not in it.", principal)
	}
	l.invitation = invitationPending
	l.invitationARN = s.newRAMARN(c, "resource-share-invitation")
	return l, nil
}

func (l *link) render(sh *share) linkJSON {
	return linkJSON{
		Share: sh.arn, Entity: l.entity, Kind: l.kind, Status: l.status, Message: l.message,
		External: l.invitation != "",
	}
}

func associateShare(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err == nil {
		reply.Associations, err = s.link(c, sh, in)
	}
	return reply, err
}

func dissociateShare(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return reply, err
	}
	for _, l := range sh.links {
		if slices.Contains(in.ResourceArns, l.entity) || slices.Contains(in.Principals, l.entity) {
			l.cut()
			leaving := l.render(sh)
			leaving.Status = "DISASSOCIATING"
			reply.Associations = append(reply.Associations, leaving)
		}
	}
	s.withdraw()
	return reply, nil
}

func updateShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return ramReply{}, err
	}
	sh.name = cmp.Or(in.Name, sh.name)
	if in.AllowExternalPrincipals != nil {
		sh.external = *in.AllowExternalPrincipals
	}
	return ramReply{Share: sh.render(c.Account)}, nil
}

func deleteShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return ramReply{}, err
	}
	sh.deleted = c.now
	for _, l := range sh.links {
		l.cut()
	}
	s.withdraw()
	return ramReply{Done: true}, nil
}

func (sh *share) tag(list []ramTag) error {
	added := map[string]string{}
	for _, tag := range list {
		added[tag.Key] = tag.Value
	}
	if overTagLimit(sh.tags, added) {
		return invalid("TagLimitExceededException", "A resource share can have at most %d tags.", maxTags)
	}
	maps.Copy(sh.tags, added)
	return nil
}

// hasTags is whether the share passes every filter. A filter with no values asks only for the key.
func (x *shareJSON) hasTags(filters []ramTagFilter) bool {
	for _, filter := range filters {
		passes := slices.ContainsFunc(x.Tags, func(tag ramTag) bool {
			anyValue := len(filter.TagValues) == 0
			return tag.Key == filter.TagKey && (anyValue || slices.Contains(filter.TagValues, tag.Value))
		})
		if !passes {
			return false
		}
	}
	return true
}

func tagShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return ramReply{}, err
	}
	if err := sh.tag(in.Tags); err != nil {
		return ramReply{}, err
	}
	for _, key := range in.TagKeys {
		delete(sh.tags, key)
	}
	return ramReply{}, nil
}

func getShares(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	shares := s.listedShares(c, in)
	if len(shares) == 0 && len(in.ResourceShareArns) > 0 {
		return reply, unknownShare(in.ResourceShareArns[0])
	}
	listed := []shareJSON{}
	for _, sh := range shares {
		x := sh.render(c.Account)
		hasName := in.Name == "" || in.Name == x.Name
		hasStatus := in.ResourceShareStatus == "" || in.ResourceShareStatus == x.Status
		if hasName && hasStatus && x.hasTags(in.TagFilters) {
			listed = append(listed, *x)
		}
	}
	reply.Shares, reply.Next, err = page(s, listed, in.NextToken, in.MaxResults)
	return reply, err
}

func getAssociations(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	listed := []linkJSON{}
	for _, sh := range s.listedShares(c, in) {
		for _, l := range sh.links {
			if l.kind == in.AssociationType && (in.ResourceArn == "" || in.ResourceArn == l.entity) {
				listed = append(listed, l.render(sh))
			}
		}
	}
	reply.Associations, reply.Next, err = page(s, listed, in.NextToken, in.MaxResults)
	return reply, err
}

func listSharedResources(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	listed := []resourceJSON{}
	for _, sh := range s.listedShares(c, in) {
		arns := sh.entities(resourceKind, associated)
		if sh.owner != c.Account {
			arns = s.usableResources(sh, c.Account)
		}
		for _, arn := range arns {
			listed = append(listed, resourceJSON{arn, "ec2:CapacityReservation", sh.arn})
		}
	}
	reply.Resources, reply.Next, err = page(s, listed, in.NextToken, in.MaxResults)
	return reply, err
}
