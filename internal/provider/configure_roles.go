package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/objectvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

var (
	sessionPolicyAttribute = schema.StringAttribute{
		Optional:            true,
		MarkdownDescription: "IAM policy, in JSON, that narrows what the session may do.",
	}
	sessionPolicyARNsAttribute = schema.SetAttribute{
		Optional: true, ElementType: types.StringType, Validators: noEmptyText,
		MarkdownDescription: "Managed policies that narrow what the session may do.",
	}
)

var assumeRoleBlock = schema.ListNestedBlock{
	MarkdownDescription: "Role to assume. Several blocks form a chain: each role is assumed with the one before it.",
	NestedObject: schema.NestedBlockObject{
		Validators: []validator.Object{objectvalidator.AlsoRequires(path.MatchRelative().AtName("role_arn"))},
		Attributes: map[string]schema.Attribute{
			"role_arn": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "ARN of the role. Required in this block.",
			},
			"session_name": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Session name, as CloudTrail will show it.",
			},
			"external_id": schema.StringAttribute{
				Optional: true, Sensitive: true,
				MarkdownDescription: "External ID that the role's trust policy asks for.",
			},
			"duration": schema.StringAttribute{
				Optional: true, CustomType: timetypes.GoDurationType{},
				MarkdownDescription: "Length of a session, such as `1h`. Default `15m`.",
			},
			"policy":      sessionPolicyAttribute,
			"policy_arns": sessionPolicyARNsAttribute,
			"source_identity": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Who is behind the session, as CloudTrail will show it.",
			},
			"tags": schema.MapAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.NoNullValues()},
				MarkdownDescription: "Session tags.",
			},
			"transitive_tag_keys": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: noEmptyText,
				MarkdownDescription: "Session tags that pass on to the next roles in the chain.",
			},
		},
	},
}

var webIdentityBlock = schema.SingleNestedBlock{
	MarkdownDescription: "Role to assume with an OpenID Connect token, in place of the standard chain. " +
		"Any `assume_role` follows it.",
	Attributes: map[string]schema.Attribute{
		"role_arn": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "ARN of the role. Falls back to `AWS_ROLE_ARN`.",
		},
		"session_name": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "Session name, as CloudTrail will show it. Falls back to `AWS_ROLE_SESSION_NAME`.",
		},
		"duration": schema.StringAttribute{
			Optional: true, CustomType: timetypes.GoDurationType{},
			MarkdownDescription: "Length of a session, such as `30m`. Default `1h`.",
		},
		"policy":      sessionPolicyAttribute,
		"policy_arns": sessionPolicyARNsAttribute,
		"web_identity_token": schema.StringAttribute{
			Optional: true, Sensitive: true,
			Validators: []validator.String{
				stringvalidator.ConflictsWith(path.MatchRelative().AtParent().AtName("web_identity_token_file")),
			},
			MarkdownDescription: "The token. Give this or `web_identity_token_file`.",
		},
		"web_identity_token_file": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "File that holds the token. Falls back to `AWS_WEB_IDENTITY_TOKEN_FILE`.",
		},
	},
}

type roleSessionModel struct {
	RoleARN     types.String         `tfsdk:"role_arn"`
	SessionName types.String         `tfsdk:"session_name"`
	Duration    timetypes.GoDuration `tfsdk:"duration"`
	Policy      types.String         `tfsdk:"policy"`
	PolicyARNs  types.Set            `tfsdk:"policy_arns"`
}

type assumeRoleModel struct {
	roleSessionModel
	ExternalID        types.String `tfsdk:"external_id"`
	SourceIdentity    types.String `tfsdk:"source_identity"`
	Tags              types.Map    `tfsdk:"tags"`
	TransitiveTagKeys types.Set    `tfsdk:"transitive_tag_keys"`
}

type webIdentityModel struct {
	roleSessionModel
	Token     types.String `tfsdk:"web_identity_token"`
	TokenFile types.String `tfsdk:"web_identity_token_file"`
}

func (r *identityReader) roleSession(m roleSessionModel) awsconfig.RoleSession {
	// The attribute's type has validated it. Unset or unknown reads as 0, the SDK's default.
	duration, _ := time.ParseDuration(m.Duration.ValueString())
	return awsconfig.RoleSession{
		ARN:         r.text(m.RoleARN),
		SessionName: r.text(m.SessionName),
		Duration:    duration,
		Policy:      r.text(m.Policy),
		PolicyARNs:  r.texts(m.PolicyARNs),
	}
}

func (r *identityReader) roles(ctx context.Context, blocks types.List, diags *diag.Diagnostics) []awsconfig.Role {
	// A dynamic block may be unknown as a whole.
	if !r.known(blocks) || !r.known(blocks.Elements()...) {
		return nil
	}
	var models []assumeRoleModel
	diags.Append(blocks.ElementsAs(ctx, &models, false)...)
	var roles []awsconfig.Role
	for _, m := range models {
		roles = append(roles, awsconfig.Role{
			RoleSession:       r.roleSession(m.roleSessionModel),
			ExternalID:        r.text(m.ExternalID),
			SourceIdentity:    r.text(m.SourceIdentity),
			Tags:              r.textMap(m.Tags),
			TransitiveTagKeys: r.texts(m.TransitiveTagKeys),
		})
	}
	return roles
}

func (r *identityReader) webIdentity(
	ctx context.Context, block types.Object, diags *diag.Diagnostics,
) *awsconfig.WebIdentity {
	if block.IsNull() || !r.known(block) {
		return nil
	}
	var m webIdentityModel
	diags.Append(block.As(ctx, &m, basetypes.ObjectAsOptions{})...)
	return &awsconfig.WebIdentity{
		RoleSession: r.roleSession(m.roleSessionModel),
		Token:       r.text(m.Token),
		TokenFile:   r.text(m.TokenFile),
	}
}
