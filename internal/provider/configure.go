package provider

import (
	"context"
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/objectvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

var (
	validRegion    = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`), "must be a region such as us-east-1")
	validAccountID = stringvalidator.RegexMatches(regexp.MustCompile(`^\d{12}$`), "must be a 12-digit account ID")
	validBlockID   = stringvalidator.RegexMatches(regexp.MustCompile(`^cr-[0-9a-f]+$`), "must be a reservation ID such as cr-0123456789abcdef0")
	validURL       = stringvalidator.RegexMatches(regexp.MustCompile(`^https?://\S+$`), "must start with http:// or https://")
)

type providerModel struct {
	Region            types.String      `tfsdk:"region"`
	Profile           types.String      `tfsdk:"profile"`
	AllowedAccountIDs types.Set         `tfsdk:"allowed_account_ids"`
	ProtectInUse      types.Bool        `tfsdk:"protect_in_use"`
	AbandonBlockIDs   types.Set         `tfsdk:"abandon_block_ids"`
	IgnoreTags        *ignoreTagsModel  `tfsdk:"ignore_tags"`
	AssumeRole        *assumeRoleModel  `tfsdk:"assume_role"`
	DefaultTags       *defaultTagsModel `tfsdk:"default_tags"`
	Endpoints         types.Object      `tfsdk:"endpoints"`
}

type assumeRoleModel struct {
	RoleARN     types.String         `tfsdk:"role_arn"`
	SessionName types.String         `tfsdk:"session_name"`
	ExternalID  types.String         `tfsdk:"external_id"`
	Duration    timetypes.GoDuration `tfsdk:"duration"`
}

type defaultTagsModel struct {
	Tags types.Map `tfsdk:"tags"`
}

// Schema uses blocks where hashicorp/aws does, so that a provider block can be copied across.
func (p *capacityProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	endpoints := map[string]schema.Attribute{}
	for _, service := range awsconfig.Services {
		endpoints[string(service)] = schema.StringAttribute{
			Optional: true, Validators: []validator.String{validURL},
			MarkdownDescription: "URL of the `" + string(service) + "` service.",
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Measure what a fleet always uses, commit to no more than that, and run the reservations.",
		Attributes: map[string]schema.Attribute{
			"region": schema.StringAttribute{
				Optional: true, Validators: []validator.String{validRegion},
				MarkdownDescription: "Default region. Falls back to `AWS_REGION`, then to the profile's region.",
			},
			"profile": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Profile in the shared AWS configuration files. Falls back to `AWS_PROFILE`.",
			},
			"allowed_account_ids": schema.SetAttribute{
				Optional: true, ElementType: types.StringType,
				Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validAccountID)},
				MarkdownDescription: "Accounts that the credentials may belong to. Checked before the first AWS call.",
			},
			"protect_in_use": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Makes it an error, not a warning, for a plan to give up capacity that instances run in. " +
					"A resource's own `protect_in_use` wins.",
			},
			"abandon_block_ids": schema.SetAttribute{
				Optional: true, ElementType: types.StringType,
				Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validBlockID)},
				MarkdownDescription: "Live blocks that a destroy may drop from the state, " +
					"for when `abandon_on_destroy` can no longer be applied to them.",
			},
		},
		Blocks: map[string]schema.Block{
			"assume_role": schema.SingleNestedBlock{
				MarkdownDescription: "Role to assume with the credentials that the standard chain finds.",
				Validators:          []validator.Object{objectvalidator.AlsoRequires(path.MatchRelative().AtName("role_arn"))},
				Attributes: map[string]schema.Attribute{
					"role_arn":     schema.StringAttribute{Optional: true, MarkdownDescription: "ARN of the role. Required in this block."},
					"session_name": schema.StringAttribute{Optional: true, MarkdownDescription: "Session name, as CloudTrail will show it."},
					"external_id":  schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: "External ID that the role's trust policy asks for."},
					"duration":     schema.StringAttribute{Optional: true, CustomType: timetypes.GoDurationType{}, MarkdownDescription: "Length of a session, such as `1h`. Default `15m`."},
				},
			},
			"default_tags": schema.SingleNestedBlock{
				MarkdownDescription: "Tags for everything that the provider creates. A resource's own `tags` win.",
				Attributes: map[string]schema.Attribute{
					"tags": schema.MapAttribute{Optional: true, ElementType: types.StringType, Validators: validTags, MarkdownDescription: "The tags."},
				},
			},
			"ignore_tags": ignoreTagsBlock,
			"endpoints": schema.SingleNestedBlock{
				MarkdownDescription: "Other URLs for AWS services. They win over `AWS_ENDPOINT_URL` and `AWS_ENDPOINT_URL_<SERVICE>`.",
				Attributes:          endpoints,
			},
		},
	}
}

// Configure reads no credentials and makes no call.
func (p *capacityProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var model providerModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	if resp.Diagnostics.HasError() {
		return
	}
	shared := &environment{clock: p.clock, defaultTags: types.MapNull(types.StringType), regionUnknown: model.Region.IsUnknown()}
	if model.DefaultTags != nil {
		shared.defaultTags = model.DefaultTags.Tags
	}
	shared.ignoredTags = model.IgnoreTags.ignored()
	shared.protectInUse = model.ProtectInUse.IsUnknown() || model.ProtectInUse.ValueBool()
	shared.abandonBlockIDs = textsOf[string](model.AbandonBlockIDs)
	settings, known := model.settings(ctx, &resp.Diagnostics)
	settings.Clock = p.clock
	shared.aws, shared.identityUnknown = awsconfig.New(settings), !known
	resp.ResourceData, resp.DataSourceData, resp.ListResourceData = shared, shared, shared
}

// settings also reports whether all that selects the account and its endpoints is known yet.
func (m providerModel) settings(ctx context.Context, diags *diag.Diagnostics) (awsconfig.Settings, bool) {
	known := true
	text := func(value types.String) string {
		known = known && !value.IsUnknown()
		return value.ValueString()
	}
	settings := awsconfig.Settings{Region: m.Region.ValueString(), Profile: text(m.Profile), Endpoints: map[awsconfig.Service]string{}}
	if m.AllowedAccountIDs.IsUnknown() {
		known = false
	} else {
		var ids []types.String
		diags.Append(m.AllowedAccountIDs.ElementsAs(ctx, &ids, false)...)
		for _, id := range ids {
			settings.AllowedAccountIDs = append(settings.AllowedAccountIDs, text(id))
		}
	}
	for service, value := range m.Endpoints.Attributes() {
		if url, ok := value.(types.String); ok {
			settings.Endpoints[awsconfig.Service(service)] = text(url)
		}
	}
	if role := m.AssumeRole; role != nil {
		// The attribute's type has validated it; unset reads as 0, the SDK's default.
		duration, _ := time.ParseDuration(role.Duration.ValueString())
		settings.AssumeRole = &awsconfig.Role{ARN: text(role.RoleARN), SessionName: text(role.SessionName), ExternalID: text(role.ExternalID), Duration: duration}
	}
	return settings, known
}
