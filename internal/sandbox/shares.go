package sandbox

import (
	"slices"
	"strings"
	"time"
)

const (
	associating  = "ASSOCIATING"
	associated   = "ASSOCIATED"
	dissociated  = "DISASSOCIATED"
	linkFailed   = "FAILED"
	resourceKind = "RESOURCE"
	personKind   = "PRINCIPAL"

	// deletedShareLife is how long a deleted share stays listed.
	deletedShareLife = 2 * time.Hour
)

type share struct {
	arn, name, owner, region string
	// token and parameters are those of the call that made it.
	token, parameters string
	external          bool
	deleted           time.Time
	tags              map[string]string
	links             []*link
}

// link ties a resource or a principal to a share.
type link struct {
	kind, entity, status, message string
	// invitation is the status of the invitation that an outside account is sent.
	invitation, invitationARN string
	// made is when the association was asked for. From accessible, consumers can use it.
	made, accepted, accessible time.Time
	// sought counts the listings that have looked for the invitation.
	sought int
}

func (s *Sandbox) inOrganization(accounts ...string) bool {
	for _, account := range accounts {
		if !slices.Contains(s.behavior.Organization, account) {
			return false
		}
	}
	return true
}

// isInside is whether a principal is in the same organization as the owner of a share.
func (s *Sandbox) isInside(sh *share, principal string) bool {
	return s.inOrganization(sh.owner) && s.inOrganization(s.reach(principal)...)
}

// reach gives the accounts that a principal stands for. Any OU stands for the whole organization.
func (s *Sandbox) reach(principal string) []string {
	if strings.HasPrefix(principal, "arn:") {
		return s.behavior.Organization
	}
	return []string{principal}
}

func (sh *share) entities(kind string, statuses ...string) []string {
	var found []string
	for _, l := range sh.links {
		if l.kind == kind && slices.Contains(statuses, l.status) {
			found = append(found, l.entity)
		}
	}
	return found
}

func (s *Sandbox) audience(sh *share) []string {
	var accounts []string
	for _, principal := range sh.entities(personKind, associated) {
		accounts = append(accounts, s.reach(principal)...)
	}
	return slices.DeleteFunc(accounts, func(account string) bool { return account == sh.owner })
}

// consumers are the accounts that a reservation is shared with, sorted, whether or not they have access yet.
func (s *Sandbox) consumers(r *reservation) []string {
	var accounts []string
	for _, sh := range s.shares {
		if slices.Contains(sh.entities(resourceKind, associated), r.arn()) {
			accounts = append(accounts, s.audience(sh)...)
		}
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// usable is whether consumers have got access through a link, which can be later than its association.
func (s *Sandbox) usable(l *link) bool {
	waited := s.behavior.AccessDelayMinutes == 0 || due(l.accessible, s.now())
	return l.status == associated && waited
}

// usableResources gives the ARNs that a consumer can use through a share.
func (s *Sandbox) usableResources(sh *share, account string) []string {
	hasAccess := slices.ContainsFunc(sh.links, func(l *link) bool {
		return l.kind == personKind && s.usable(l) && slices.Contains(s.reach(l.entity), account)
	})
	if !hasAccess {
		return nil
	}
	var arns []string
	for _, l := range sh.links {
		if l.kind == resourceKind && s.usable(l) {
			arns = append(arns, l.entity)
		}
	}
	return arns
}

// canUse is whether an account owns a reservation, or has access to it through a share.
func (s *Sandbox) canUse(r *reservation, account string) bool {
	if r.owner == account {
		return true
	}
	arn := r.arn()
	return slices.ContainsFunc(s.shares, func(sh *share) bool {
		return slices.Contains(s.usableResources(sh, account), arn)
	})
}

// settleShares runs before each RAM call, so that a link is still associating in the reply that made it.
func (s *Sandbox) settleShares(now time.Time) {
	s.shares = slices.DeleteFunc(s.shares, func(sh *share) bool {
		return !sh.deleted.IsZero() && now.Sub(sh.deleted) > deletedShareLife
	})
	for _, sh := range s.shares {
		for _, l := range sh.links {
			s.settleLink(sh, l, now)
		}
	}
}

func (s *Sandbox) settleLink(sh *share, l *link, now time.Time) {
	settles := l.made.Add(time.Duration(s.behavior.ShareDelayMinutes) * time.Minute)
	if l.accepted.After(settles) {
		settles = l.accepted
	}
	switch {
	case l.invitation == invitationPending:
		if now.Sub(l.made) > invitationLife {
			l.cut()
		}
	case l.status == associated:
		if l.kind == resourceKind && !s.byID(l.entity).live() {
			l.status = dissociated
		}
	case l.status == associating && due(settles, now):
		l.status = associated
		l.accessible = settles.Add(time.Duration(s.behavior.AccessDelayMinutes) * time.Minute)
		if l.kind == resourceKind {
			l.message = s.whyUnshareable(sh, s.byID(l.entity))
		} else {
			l.message = s.whyBarred(sh, l.entity)
		}
		if l.message != "" {
			l.status = linkFailed
		}
	}
}

// whyUnshareable is empty if the reservation can be in the share.
func (s *Sandbox) whyUnshareable(sh *share, r *reservation) string {
	outside := slices.ContainsFunc(sh.entities(personKind, associating, associated), func(principal string) bool {
		return !s.isInside(sh, principal)
	})
	switch {
	case s.behavior.FailShares:
		return "The account is not eligible to share Capacity Reservations."
	case r.state != active && r.state != scheduled:
		return "The Capacity Reservation must be active or scheduled."
	case r.tenancy != "default":
		return "The Capacity Reservation must have default tenancy."
	case r.ultraServer != "":
		return "UltraServer Capacity Blocks cannot be shared."
	case outside && r.staysInOrganization():
		return onlyInOrganization
	}
	return ""
}

const onlyInOrganization = "This Capacity Reservation can be shared only within the organization."

func (f *facts) staysInOrganization() bool { return f.isBlock || f.isLoan() }

// whyBarred is empty unless the principal is an outsider, and the share already holds what no outsider may use.
func (s *Sandbox) whyBarred(sh *share, principal string) string {
	for _, arn := range sh.entities(resourceKind, associated) {
		if s.byID(arn).staysInOrganization() && !s.isInside(sh, principal) {
			return onlyInOrganization
		}
	}
	return ""
}

func (l *link) cut() {
	l.status = dissociated
	if l.invitation == invitationPending {
		l.invitation = invitationExpired
	}
}

// withdraw takes what is no longer shared out of consumers' groups and bills, and perhaps their instances out of it.
func (s *Sandbox) withdraw() {
	s.settleBilling(s.now())
	for _, g := range s.groups {
		g.members = slices.DeleteFunc(g.members, func(r *reservation) bool { return !s.canUse(r, g.owner) })
	}
	if !s.otherwise(UnsharingFreesSlots) {
		return
	}
	for _, i := range s.instances {
		if i.in != nil && !s.canUse(i.in, i.owner) {
			s.leave(i)
			s.keepUnreserved(i)
		}
	}
}
