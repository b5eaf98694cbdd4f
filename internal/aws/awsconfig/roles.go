package awsconfig

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"
)

// RoleSession is what every way to assume a role takes. What is left at zero is left to the SDK.
type RoleSession struct {
	ARN         string
	SessionName string
	Duration    time.Duration
	// Policy, in JSON, and PolicyARNs narrow what the session may do.
	Policy     string
	PolicyARNs []string
}

// Role is a role to assume with other credentials.
type Role struct {
	RoleSession
	ExternalID        string
	SourceIdentity    string
	Tags              map[string]string
	TransitiveTagKeys []string
}

// WebIdentity is a role to assume with an OpenID Connect token.
type WebIdentity struct {
	RoleSession
	Token string
	// TokenFile is read at each renewal, since such tokens are rotated.
	TokenFile string
}

func (r Role) credentials(client *sts.Client) aws.CredentialsProvider {
	return aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(client, r.ARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = r.SessionName
		o.Duration = r.Duration
		o.Policy = optional(r.Policy)
		o.PolicyARNs = r.policyDescriptors()
		o.ExternalID = optional(r.ExternalID)
		o.SourceIdentity = optional(r.SourceIdentity)
		o.TransitiveTagKeys = r.TransitiveTagKeys
		for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
			o.Tags = append(o.Tags, types.Tag{Key: &key, Value: new(r.Tags[key])})
		}
	}))
}

func (w WebIdentity) credentials(client *sts.Client) (aws.CredentialsProvider, error) {
	arn := cmp.Or(w.ARN, os.Getenv("AWS_ROLE_ARN"))
	if arn == "" {
		return nil, errors.New("assume_role_with_web_identity names no role: set role_arn, or AWS_ROLE_ARN")
	}
	token, err := w.token()
	if err != nil {
		return nil, err
	}
	provider := stscreds.NewWebIdentityRoleProvider(client, arn, token, func(o *stscreds.WebIdentityRoleOptions) {
		o.RoleSessionName = cmp.Or(w.SessionName, os.Getenv("AWS_ROLE_SESSION_NAME"))
		o.Duration = w.Duration
		o.Policy = optional(w.Policy)
		o.PolicyARNs = w.policyDescriptors()
	})
	return aws.NewCredentialsCache(provider), nil
}

func (w WebIdentity) token() (stscreds.IdentityTokenRetriever, error) {
	if w.Token != "" {
		return literalToken(w.Token), nil
	}
	file := cmp.Or(expandPath(w.TokenFile), os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"))
	if file == "" {
		return nil, errors.New("assume_role_with_web_identity has no token: " +
			"set web_identity_token, web_identity_token_file or AWS_WEB_IDENTITY_TOKEN_FILE")
	}
	return stscreds.IdentityTokenFile(file), nil
}

type literalToken string

func (t literalToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

func (r RoleSession) policyDescriptors() []types.PolicyDescriptorType {
	var descriptors []types.PolicyDescriptorType
	for _, arn := range r.PolicyARNs {
		descriptors = append(descriptors, types.PolicyDescriptorType{Arn: &arn})
	}
	return descriptors
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
