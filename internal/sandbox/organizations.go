package sandbox

import (
	"cmp"
	"slices"
)

const (
	organizationID   = "o-sandbox000"
	maxAccountsPage  = 20
	organizationsARN = "arn:aws:organizations::"
)

var organizationsService = jsonService(map[string]action{
	"DescribeOrganization": jsonAction(describeOrganization),
	"ListAccounts":         jsonAction(listAccounts),
})

// managementAccount returns the first account of the organization, if the caller is a member.
func (s *Sandbox) managementAccount(c *call) (string, error) {
	if !s.inOrganization(c.Account) {
		return "", invalid("AWSOrganizationsNotInUseException", "Your account is not a member of an organization.")
	}
	return s.behavior.Organization[0], nil
}

func (s *Sandbox) isSuspended(account string) bool {
	return slices.Contains(s.behavior.Suspended, account)
}

func emailOf(account string) string { return account + "@example.com" }

func accountARN(management, account string) string {
	return organizationsARN + management + ":account/" + organizationID + "/" + account
}

type organizationJSON struct {
	ID              string `json:"Id"`
	ARN             string `json:"Arn"`
	FeatureSet      string
	Management      string `json:"MasterAccountId"`
	ManagementARN   string `json:"MasterAccountArn"`
	ManagementEmail string `json:"MasterAccountEmail"`
}

type organizationReply struct{ Organization organizationJSON }

// describeOrganization answers any member, unlike listAccounts.
func describeOrganization(s *Sandbox, c *call, _ struct{}) (organizationReply, error) {
	management, err := s.managementAccount(c)
	if err != nil {
		return organizationReply{}, err
	}
	return organizationReply{organizationJSON{
		ID: organizationID, ARN: organizationsARN + management + ":organization/" + organizationID, FeatureSet: "ALL",
		Management: management, ManagementARN: accountARN(management, management), ManagementEmail: emailOf(management),
	}}, nil
}

type accountsRequest struct {
	MaxResults int
	NextToken  string
}

type accountJSON struct {
	ID                         string `json:"Id"`
	ARN                        string `json:"Arn"`
	Name, Email, State, Status string
}

type accountsReply struct {
	Accounts  []accountJSON
	NextToken string `json:",omitempty"`
}

func listAccounts(s *Sandbox, c *call, in accountsRequest) (reply accountsReply, err error) {
	management, err := s.managementAccount(c)
	if err != nil {
		return reply, err
	}
	if c.Account != management {
		return reply, invalid("AccessDeniedException", "You don't have permissions to access this resource.")
	}
	size := cmp.Or(in.MaxResults, maxAccountsPage)
	if size < 1 || size > maxAccountsPage {
		return reply, invalid("InvalidInputException", "MaxResults must be from 1 to %d.", maxAccountsPage)
	}
	var accounts []accountJSON
	for _, id := range s.behavior.Organization {
		state := "ACTIVE"
		if s.isSuspended(id) {
			state = "SUSPENDED"
		}
		accounts = append(accounts, accountJSON{
			ID: id, ARN: accountARN(management, id), Name: cmp.Or(s.behavior.AccountNames[id], "account-"+id),
			Email: emailOf(id), State: state, Status: state,
		})
	}
	reply.Accounts, reply.NextToken, err = page(s, accounts, in.NextToken, size)
	return reply, err
}
