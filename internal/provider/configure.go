package provider

import (
	"context"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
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
	ConfigFiles       types.List        `tfsdk:"shared_config_files"`
	CredentialsFiles  types.List        `tfsdk:"shared_credentials_files"`
	AssumeRoles       types.List        `tfsdk:"assume_role"`
	WebIdentity       types.Object      `tfsdk:"assume_role_with_web_identity"`
	DefaultTags       *defaultTagsModel `tfsdk:"default_tags"`
	Endpoints         types.Object      `tfsdk:"endpoints"`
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
			"shared_config_files": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.NoNullValues()},
				MarkdownDescription: "Shared configuration files. Falls back to `AWS_CONFIG_FILE`, then to `~/.aws/config`.",
			},
			"shared_credentials_files": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.NoNullValues()},
				MarkdownDescription: "Shared credentials files. " +
					"Falls back to `AWS_SHARED_CREDENTIALS_FILE`, then to `~/.aws/credentials`.",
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
			"assume_role":                   assumeRoleBlock,
			"assume_role_with_web_identity": webIdentityBlock,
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
	settings.KeepTag = shared.ignoredTags.has
	shared.ignoredTags.warnOfUnwritten(path.Root("default_tags").AtName("tags"), shared.defaultTags, &resp.Diagnostics)
	shared.aws, shared.identityUnknown = awsconfig.New(settings), !known
	resp.ResourceData, resp.DataSourceData, resp.ListResourceData = shared, shared, shared
}

// settings also reports whether all that selects the account and its endpoints is known yet.
func (m providerModel) settings(ctx context.Context, diags *diag.Diagnostics) (awsconfig.Settings, bool) {
	var read identityReader
	settings := awsconfig.Settings{
		Region:            m.Region.ValueString(),
		Profile:           read.text(m.Profile),
		ConfigFiles:       read.texts(m.ConfigFiles),
		CredentialsFiles:  read.texts(m.CredentialsFiles),
		WebIdentity:       read.webIdentity(ctx, m.WebIdentity, diags),
		Roles:             read.roles(ctx, m.AssumeRoles, diags),
		AllowedAccountIDs: read.texts(m.AllowedAccountIDs),
		Endpoints:         map[awsconfig.Service]string{},
	}
	for service, url := range m.Endpoints.Attributes() {
		settings.Endpoints[awsconfig.Service(service)] = read.text(url)
	}
	return settings, !read.sawUnknown
}

// identityReader reads the arguments that select the account, and notes whether any of them is unknown.
type identityReader struct{ sawUnknown bool }

func (r *identityReader) known(values ...attr.Value) bool {
	unknown := slices.ContainsFunc(values, attr.Value.IsUnknown)
	r.sawUnknown = r.sawUnknown || unknown
	return !unknown
}

func (r *identityReader) text(value attr.Value) string {
	r.known(value)
	text, _ := value.(types.String)
	return text.ValueString()
}

// listOrSet is a types.List or a types.Set.
type listOrSet interface {
	attr.Value
	Elements() []attr.Value
}

func (r *identityReader) texts(values listOrSet) []string {
	r.known(values)
	var texts []string
	for _, value := range values.Elements() {
		texts = append(texts, r.text(value))
	}
	return texts
}

func (r *identityReader) textMap(values types.Map) map[string]string {
	r.known(values)
	texts := map[string]string{}
	for key, value := range values.Elements() {
		texts[key] = r.text(value)
	}
	return texts
}
