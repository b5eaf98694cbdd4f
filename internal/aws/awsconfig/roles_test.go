package awsconfig_test

import (
	"path/filepath"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestWebIdentityFallsBackOnTheEnvironment(t *testing.T) {
	tap := newCloud(t).Tap(t)
	t.Setenv("AWS_ENDPOINT_URL", tap.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	account := func() (string, error) {
		return awsconfig.New(awsconfig.Settings{WebIdentity: &awsconfig.WebIdentity{}}).AccountID(t.Context(), region)
	}
	_, err := account()
	wantError(t, err, "set role_arn, or AWS_ROLE_ARN")

	t.Setenv("AWS_ROLE_ARN", roleIn(testenv.Research).ARN)
	_, err = account()
	wantError(t, err, "has no token")

	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", writeFile(t, "from-the-file"))
	got, err := account()
	if err != nil || got != testenv.Research {
		t.Fatalf("got %q, %v", got, err)
	}
	if token := tap.Requests("AssumeRoleWithWebIdentity")[0].Form.Get("WebIdentityToken"); token != "from-the-file" {
		t.Errorf("sent %q", token)
	}
}

func TestPathsOfSharedFilesAreExpanded(t *testing.T) {
	newCloud(t)
	file := writeFile(t, "[team]\naws_secret_access_key = x\naws_access_key_id = "+testenv.Staging)
	t.Setenv("HOME", filepath.Dir(file))
	for _, path := range []string{file, "~/file", "$HOME/file"} {
		session := awsconfig.New(awsconfig.Settings{Profile: "team", CredentialsFiles: []string{path}})
		if got, err := session.AccountID(t.Context(), region); err != nil || got != testenv.Staging {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func TestRolesOfTheStandardChainUseTheConfiguredEndpoint(t *testing.T) {
	cloud := newCloud(t)
	role := "\nrole_arn = " + roleIn(testenv.Staging).ARN + "\n"
	file := writeFile(t, "[profile AssumeRole]\ncredential_source = Environment"+role+
		"[profile AssumeRoleWithWebIdentity]\nweb_identity_token_file = "+writeFile(t, "token")+role)
	inEnvironment, inBlock := cloud.Tap(t), cloud.Tap(t)
	t.Setenv("AWS_ENDPOINT_URL", inEnvironment.URL)
	for tap, endpoint := range map[*testenv.Tap]string{inEnvironment: "", inBlock: inBlock.URL} {
		for _, action := range []string{"AssumeRole", "AssumeRoleWithWebIdentity"} {
			session := awsconfig.New(awsconfig.Settings{
				Profile: action, ConfigFiles: []string{file},
				Endpoints: map[awsconfig.Service]string{awsconfig.STS: endpoint},
			})
			got, err := session.AccountID(t.Context(), region)
			if err != nil || got != testenv.Staging || len(tap.Requests(action)) != 1 {
				t.Errorf("%s with endpoint %q: got %q, %v", action, endpoint, got, err)
			}
		}
	}
}
