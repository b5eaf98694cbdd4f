// Package awsconfig resolves the standard AWS credential chain on first use, so that planning needs no credentials.
package awsconfig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/sync/singleflight"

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
	Region  string
	Profile string
	// ConfigFiles and CredentialsFiles replace the default shared files.
	ConfigFiles      []string
	CredentialsFiles []string
	// WebIdentity replaces the standard chain.
	WebIdentity *WebIdentity
	// Roles are assumed in order, each with the credentials of the one before.
	Roles             []Role
	AllowedAccountIDs []string
	Endpoints         map[Service]string
	// KeepTag reports the keys of tags that no call may remove. It may be nil.
	KeepTag func(key string) bool
	// Clock sets the time limits and the pauses between retries. The zero value is real time.
	Clock poll.Clock
}

// Session hands out SDK configurations. It is safe for concurrent use.
type Session struct {
	settings Settings

	// mu is never held during a call.
	mu          sync.Mutex
	base        *aws.Config
	credentials aws.CredentialsProvider

	// identifying lets callers share one question to STS, and so one time limit when it hangs.
	identifying singleflight.Group
	account     string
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
	return s.config(ctx, service, region)
}

// AccountID asks STS, once, whose credentials these are, and refuses an account that is not allowed.
func (s *Session) AccountID(ctx context.Context, region string) (string, error) {
	_, err, _ := s.identifying.Do("", func() (any, error) { return nil, s.identify(ctx, region) })
	if err != nil {
		return "", err
	}
	allowed := s.settings.AllowedAccountIDs
	if len(allowed) > 0 && !slices.Contains(allowed, s.account) {
		return "", fmt.Errorf("the credentials belong to account %s, and allowed_account_ids has only %s: "+
			"use other credentials, or add the account", s.account, strings.Join(allowed, ", "))
	}
	return s.account, nil
}

// identify sets the account, which never changes afterwards.
func (s *Session) identify(ctx context.Context, region string) error {
	if s.account != "" {
		return nil
	}
	cfg, err := s.config(ctx, STS, region)
	if err != nil {
		return err
	}
	identity, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return fmt.Errorf("could not find out which AWS account the credentials belong to: %w", Brief(err))
	}
	logIdentity(ctx, identity)
	s.account = aws.ToString(identity.Account)
	return nil
}

// load gives the middleware to the SDK's loader, so that the clients which fetch credentials have it too.
func (s *Session) load(ctx context.Context) (*aws.Config, error) {
	if s.base != nil {
		return s.base, nil
	}
	options := []func(*config.LoadOptions) error{
		config.WithRegion(s.settings.Region),
		config.WithSharedConfigProfile(s.settings.Profile),
		config.WithSharedConfigFiles(expandPaths(s.settings.ConfigFiles)),
		config.WithSharedCredentialsFiles(expandPaths(s.settings.CredentialsFiles)),
		config.WithAppID("terraform-provider-capacity"),
		config.WithRetryer(retryer(s.settings.Clock)),
		config.WithAPIOptions(Middleware(s.settings.Clock)),
		config.WithAssumeRoleCredentialOptions(s.pointProfileRole),
		config.WithWebIdentityRoleCredentialOptions(s.pointWebIdentity),
		// The SDK would warn on standard error of each reply that a time limit cut short.
		config.WithLogger(logging.Nop{}),
	}
	if s.settings.WebIdentity != nil {
		// The token is all that is needed, so a standard chain that is half set up must not be an error.
		options = append(options, config.WithCredentialsProvider(aws.AnonymousCredentials{}))
	}
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("could not load the AWS configuration: %w", err)
	}
	if s.settings.KeepTag != nil {
		cfg.APIOptions = append(cfg.APIOptions, keptTags(s.settings.KeepTag).addTo)
	}
	// Clients append to this slice, and must not write to a shared array.
	cfg.APIOptions = slices.Clip(cfg.APIOptions)
	s.base = &cfg
	return s.base, nil
}

func (s *Session) config(ctx context.Context, service Service, region string) (aws.Config, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	base, err := s.load(ctx)
	if err != nil {
		return aws.Config{}, err
	}
	if s.credentials == nil {
		s.credentials, err = s.assumeRoles(s.pointed(*base, STS, region))
		if err != nil {
			return aws.Config{}, err
		}
	}
	cfg := s.pointed(*base, service, region)
	cfg.Credentials = s.credentials
	return cfg, nil
}

// assumeRoles returns the credentials at the end of the chain of roles. It makes no call.
func (s *Session) assumeRoles(cfg aws.Config) (aws.CredentialsProvider, error) {
	if s.settings.WebIdentity != nil {
		credentials, err := s.settings.WebIdentity.credentials(sts.NewFromConfig(cfg))
		if err != nil {
			return nil, err
		}
		cfg.Credentials = credentials
	}
	for _, role := range s.settings.Roles {
		cfg.Credentials = role.credentials(sts.NewFromConfig(cfg))
	}
	return cfg.Credentials, nil
}

func (s *Session) pointed(cfg aws.Config, service Service, region string) aws.Config {
	cfg.Region = region
	if url := s.settings.Endpoints[service]; url != "" {
		cfg.BaseEndpoint = &url
		cfg.ConfigSources = slices.Insert(slices.Clone(cfg.ConfigSources), 0, any(fixedEndpoint(url)))
	}
	return cfg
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
