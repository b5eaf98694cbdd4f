// Package awsconfig resolves the standard AWS credential chain on first use, so that planning needs no credentials.
package awsconfig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// Service names an AWS service as the provider's endpoints block does.
type Service string

// The services whose endpoint can be set.
const (
	Athena              Service = "athena"
	AutoScaling         Service = "autoscaling"
	CloudWatch          Service = "cloudwatch"
	ComputeOptimizer    Service = "computeoptimizer"
	CostOptimizationHub Service = "costoptimizationhub"
	EC2                 Service = "ec2"
	Pricing             Service = "pricing"
	RAM                 Service = "ram"
	ResourceGroups      Service = "resourcegroups"
	SavingsPlans        Service = "savingsplans"
	ServiceQuotas       Service = "servicequotas"
	STS                 Service = "sts"
)

// Services lists every Service.
var Services = []Service{Athena, AutoScaling, CloudWatch, ComputeOptimizer, CostOptimizationHub, EC2, Pricing, RAM, ResourceGroups, SavingsPlans, ServiceQuotas, STS}

// ErrNoRegion means that neither the settings, the environment nor the profile names a region.
var ErrNoRegion = errors.New("no AWS region is set: set region, or AWS_REGION, or a region in the AWS profile")

// Settings override the environment and the shared configuration files. The zero value overrides nothing.
type Settings struct {
	Region            string
	Profile           string
	AssumeRole        *Role
	AllowedAccountIDs []string
	Endpoints         map[Service]string
	// Clock sets the time limits and the pauses between retries. The zero value is real time.
	Clock poll.Clock
}

// Role is a role to assume with the credentials that the chain finds.
type Role struct {
	ARN         string
	SessionName string
	ExternalID  string
	Duration    time.Duration
}

// Session hands out SDK configurations. It is safe for concurrent use.
type Session struct {
	settings Settings

	mu      sync.Mutex
	base    *aws.Config
	assumed aws.CredentialsProvider
	account string
}

// New reads no file and makes no call.
func New(settings Settings) *Session { return &Session{settings: settings} }

// Region returns the default region. It makes no AWS call.
func (s *Session) Region(ctx context.Context) (string, error) {
	if s.settings.Region != "" {
		return s.settings.Region, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	base, err := s.load(ctx)
	if err != nil {
		return "", err
	}
	if base.Region == "" {
		return "", ErrNoRegion
	}
	return base.Region, nil
}

// Config returns the configuration for one service in one region, once the account is known to be allowed.
func (s *Session) Config(ctx context.Context, service Service, region string) (aws.Config, error) {
	if len(s.settings.AllowedAccountIDs) > 0 {
		if _, err := s.AccountID(ctx, region); err != nil {
			return aws.Config{}, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config(ctx, service, region)
}

// AccountID asks STS, once, whose credentials these are, and refuses an account that is not allowed.
func (s *Session) AccountID(ctx context.Context, region string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.account == "" {
		cfg, err := s.config(ctx, STS, region)
		if err != nil {
			return "", err
		}
		identity, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
		if err != nil {
			return "", fmt.Errorf("could not find out which AWS account the credentials belong to: %w", err)
		}
		s.account = aws.ToString(identity.Account)
	}
	if allowed := s.settings.AllowedAccountIDs; len(allowed) > 0 && !slices.Contains(allowed, s.account) {
		return "", fmt.Errorf("the credentials belong to account %s, and allowed_account_ids has only %s: use other credentials, or add the account",
			s.account, strings.Join(allowed, ", "))
	}
	return s.account, nil
}

func (s *Session) load(ctx context.Context) (*aws.Config, error) {
	if s.base == nil {
		cfg, err := config.LoadDefaultConfig(ctx,
			config.WithRegion(s.settings.Region),
			config.WithSharedConfigProfile(s.settings.Profile),
			config.WithAppID("terraform-provider-capacity"),
			config.WithRetryer(retryer(s.settings.Clock)),
			config.WithAPIOptions(Middleware(s.settings.Clock)))
		if err != nil {
			return nil, fmt.Errorf("could not load the AWS configuration: %w", err)
		}
		s.base = &cfg
	}
	return s.base, nil
}

func (s *Session) config(ctx context.Context, service Service, region string) (aws.Config, error) {
	base, err := s.load(ctx)
	if err != nil {
		return aws.Config{}, err
	}
	cfg := s.pointed(*base, service, region)
	if s.settings.AssumeRole != nil {
		if s.assumed == nil {
			s.assumed = assume(s.pointed(*base, STS, region), *s.settings.AssumeRole)
		}
		cfg.Credentials = s.assumed
	}
	return cfg, nil
}

func (s *Session) pointed(cfg aws.Config, service Service, region string) aws.Config {
	cfg.Region = region
	if url := s.settings.Endpoints[service]; url != "" {
		cfg.BaseEndpoint = &url
		cfg.ConfigSources = slices.Insert(slices.Clone(cfg.ConfigSources), 0, any(fixedEndpoint(url)))
	}
	return cfg
}

func assume(cfg aws.Config, role Role) aws.CredentialsProvider {
	return aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), role.ARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = role.SessionName
		o.Duration = role.Duration
		if role.ExternalID != "" {
			o.ExternalID = &role.ExternalID
		}
	}))
}

// fixedEndpoint outranks AWS_ENDPOINT_URL_<SERVICE>, which the SDK would otherwise prefer to BaseEndpoint.
type fixedEndpoint string

func (e fixedEndpoint) GetServiceBaseEndpoint(context.Context, string) (string, bool, error) {
	return string(e), true, nil
}

// Access is what a source of usage needs to reach AWS and to wait.
type Access struct {
	Config func(ctx context.Context, service Service, region string) (aws.Config, error)
	Clock  poll.Clock
}
