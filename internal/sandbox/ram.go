package sandbox

import (
	"cmp"
	"net/http"
	"strings"
)

const maxRAMPage = 500

var ramActions = map[string]action{
	"CreateResourceShare":           ramAction(createShare),
	"UpdateResourceShare":           ramAction(updateShare),
	"DeleteResourceShare":           ramAction(deleteShare),
	"GetResourceShares":             ramAction(getShares),
	"AssociateResourceShare":        ramAction(associateShare),
	"DisassociateResourceShare":     ramAction(dissociateShare),
	"GetResourceShareAssociations":  ramAction(getAssociations),
	"GetResourceShareInvitations":   ramAction(getInvitations),
	"AcceptResourceShareInvitation": ramAction(acceptInvitation),
	"RejectResourceShareInvitation": ramAction(rejectInvitation),
	"ListResources":                 ramAction(listSharedResources),
	"TagResource":                   ramAction(tagShare),
	"UntagResource":                 ramAction(tagShare),
}

var ramService = service{
	parse: func(c *call) error {
		c.Action = strings.TrimPrefix(c.request.URL.Path, "/")
		for name := range ramActions {
			if strings.EqualFold(name, c.Action) {
				c.Action = name
			}
		}
		return nil
	},
	actions:   ramActions,
	fail:      failJSON,
	throttled: apiError{http.StatusTooManyRequests, "ThrottlingException", "Rate exceeded"},
	internal:  apiError{http.StatusInternalServerError, "ServerInternalException", internalMessage},
	denied:    apiError{http.StatusForbidden, "AccessDeniedException", deniedMessage},
}

// ramRequest has the fields of every RAM call here, since they share their names.
type ramRequest struct {
	Name, ClientToken, NextToken                              string
	ResourceArn, ResourceShareArn, ResourceShareInvitationArn string
	ResourceOwner, AssociationType, ResourceShareStatus       string
	AllowExternalPrincipals                                   *bool
	MaxResults                                                int
	Principals, ResourceArns, ResourceShareArns, TagKeys      []string
	Tags                                                      []ramTag
	TagFilters                                                []ramTagFilter
}

type ramTagFilter struct {
	TagKey    string
	TagValues []string
}

type ramTag struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type ramReply struct {
	Share        *shareJSON       `json:"resourceShare,omitempty"`
	Shares       []shareJSON      `json:"resourceShares,omitzero"`
	Associations []linkJSON       `json:"resourceShareAssociations,omitzero"`
	Invitation   *invitationJSON  `json:"resourceShareInvitation,omitempty"`
	Invitations  []invitationJSON `json:"resourceShareInvitations,omitzero"`
	Resources    []resourceJSON   `json:"resources,omitzero"`
	Done         bool             `json:"returnValue,omitempty"`
	Next         string           `json:"nextToken,omitempty"`
}

type shareJSON struct {
	ARN      string   `json:"resourceShareArn"`
	Name     string   `json:"name"`
	Owner    string   `json:"owningAccountId"`
	External bool     `json:"allowExternalPrincipals"`
	Status   string   `json:"status"`
	Tags     []ramTag `json:"tags,omitempty"`
}

type linkJSON struct {
	Share    string `json:"resourceShareArn"`
	Entity   string `json:"associatedEntity"`
	Kind     string `json:"associationType"`
	Status   string `json:"status"`
	Message  string `json:"statusMessage,omitempty"`
	External bool   `json:"external"`
}

type invitationJSON struct {
	ARN      string `json:"resourceShareInvitationArn"`
	Share    string `json:"resourceShareArn"`
	Sender   string `json:"senderAccountId"`
	Receiver string `json:"receiverAccountId"`
	Sent     int64  `json:"invitationTimestamp"`
	Status   string `json:"status"`
}

type resourceJSON struct {
	ARN   string `json:"arn"`
	Type  string `json:"type"`
	Share string `json:"resourceShareArn"`
}

func ramAction(handle func(*Sandbox, *call, ramRequest) (ramReply, error)) action {
	return jsonAction(func(s *Sandbox, c *call, in ramRequest) (ramReply, error) {
		s.settleShares(c.now)
		in.MaxResults = cmp.Or(in.MaxResults, maxRAMPage)
		if in.MaxResults < 1 || in.MaxResults > maxRAMPage {
			return ramReply{}, invalid("InvalidParameterException", "maxResults must be from 1 to %d.", maxRAMPage)
		}
		in.ResourceShareArn = cmp.Or(in.ResourceShareArn, c.request.URL.Query().Get("resourceShareArn"))
		return handle(s, c, in)
	})
}
