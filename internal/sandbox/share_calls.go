package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

func (sh *share) render(account string) *shareJSON {
	x := &shareJSON{ARN: sh.arn, Name: sh.name, Owner: sh.owner, External: sh.external, Status: "ACTIVE"}
	if sh.deleted {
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
		if sh.arn == arn && sh.owner == c.Account && !sh.deleted {
			return sh, nil
		}
	}
	return nil, unknownShare(arn)
}

// listedShares are the caller's own shares, or those of others that reach it.
func (s *Sandbox) listedShares(c *call, in ramRequest) []*share {
	return slices.DeleteFunc(slices.Clone(s.shares), func(sh *share) bool {
		listed := sh.owner == c.Account
		if in.ResourceOwner == "OTHER-ACCOUNTS" {
			listed = slices.Contains(s.audience(sh), c.Account)
		}
		return !listed || sh.region != c.Region || len(in.ResourceShareArns) > 0 && !slices.Contains(in.ResourceShareArns, sh.arn)
	})
}

func createShare(s *Sandbox, c *call, in ramRequest) (reply ramReply, err error) {
	key := c.Account + c.Region + in.ClientToken
	for _, sh := range s.shares {
		if in.ClientToken != "" && sh.token == key {
			return ramReply{Share: sh.render(c.Account)}, nil
		}
	}
	s.serial++
	sh := &share{
		arn:  fmt.Sprintf("arn:aws:ram:%s:%s:resource-share/00000000-0000-4000-8000-%012x", c.Region, c.Account, s.serial),
		name: in.Name, owner: c.Account, region: c.Region, token: key, tags: map[string]string{},
		external: in.AllowExternalPrincipals == nil || *in.AllowExternalPrincipals,
	}
	if err := sh.tag(in.Tags); err != nil {
		return reply, err
	}
	if _, err := s.link(c, sh, in); err != nil {
		return reply, err
	}
	s.shares = append(s.shares, sh)
	return ramReply{Share: sh.render(c.Account)}, nil
}

var organizationPrincipal = regexp.MustCompile(`^arn:aws:organizations::\d{12}:(organization|ou)/o-`)

func (s *Sandbox) link(c *call, sh *share, in ramRequest) ([]linkJSON, error) {
	var links []*link
	for _, arn := range in.ResourceArns {
		if r := s.byID(arn); r == nil || r.arn() != arn || r.owner != c.Account || r.region != c.Region {
			return nil, invalid("OperationNotPermittedException", "You do not own the resource %s in this Region.", arn)
		}
		links = append(links, &link{kind: resourceKind, entity: arn, status: associating, made: c.now})
	}
	for _, principal := range in.Principals {
		l := &link{kind: personKind, entity: principal, status: associating, made: c.now}
		switch inside := s.inOrganization(c.Account) && s.inOrganization(s.reach(principal)...); {
		case !accountID.MatchString(principal) && !organizationPrincipal.MatchString(principal), principal == c.Account:
			return nil, invalid("InvalidParameterException", "Principal %s is not valid.", principal)
		case !inside && (!sh.external || !accountID.MatchString(principal)):
			return nil, invalid("OperationNotPermittedException", "The resource share can be shared only within your AWS Organization, and %s is not in it.", principal)
		case !inside:
			s.serial++
			l.invitation = "PENDING"
			l.invitationARN = fmt.Sprintf("arn:aws:ram:%s:%s:resource-share-invitation/00000000-0000-4000-8000-%012x", c.Region, c.Account, s.serial)
		}
		links = append(links, l)
	}
	replies := []linkJSON{}
	for _, l := range links {
		if !slices.Contains(sh.entities(l.kind, associating, associated), l.entity) {
			sh.links = append(slices.DeleteFunc(sh.links, func(old *link) bool { return old.entity == l.entity }), l)
		}
		replies = append(replies, linkJSON{sh.arn, l.entity, l.kind, l.status, "", l.invitation != ""})
	}
	return replies, nil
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
			reply.Associations = append(reply.Associations, linkJSON{sh.arn, l.entity, l.kind, "DISASSOCIATING", "", l.invitation != ""})
		}
	}
	s.withdraw()
	return reply, nil
}

func (l *link) cut() {
	if l.status = dissociated; l.invitation == "PENDING" {
		l.invitation = "EXPIRED"
	}
}

func updateShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return ramReply{}, err
	}
	if sh.name = cmp.Or(in.Name, sh.name); in.AllowExternalPrincipals != nil {
		sh.external = *in.AllowExternalPrincipals
	}
	return ramReply{Share: sh.render(c.Account)}, nil
}

func deleteShare(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
	sh, err := s.ownShare(c, in.ResourceShareArn)
	if err != nil {
		return ramReply{}, err
	}
	sh.deleted = true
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
			if l.kind == in.AssociationType {
				listed = append(listed, linkJSON{sh.arn, l.entity, l.kind, l.status, l.message, l.invitation != ""})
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
