package awsconfig_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const region = "us-east-1"

// These tests are about which endpoint is chosen, so a wrong choice must end at a proxy on loopback that refuses it.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	for name, value := range map[string]string{
		"HTTPS_PROXY": proxy.URL, "HTTP_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": "",
	} {
		_ = os.Setenv(name, value)
	}
	testenv.RunSeeded(m)
}

// newCloud points the environment at a sandbox of the test's own.
func newCloud(t *testing.T) *testenv.Cloud {
	cloud := testenv.NewCloud(t, 1)
	for _, entry := range cloud.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return cloud
}

func newEC2(t *testing.T, settings awsconfig.Settings) *ec2.Client {
	t.Helper()
	cfg, err := awsconfig.New(settings).Config(t.Context(), awsconfig.EC2, region)
	if err != nil {
		t.Fatal(err)
	}
	return ec2.NewFromConfig(cfg)
}

func roleIn(account string) awsconfig.RoleSession {
	return awsconfig.RoleSession{ARN: "arn:aws:iam::" + account + ":role/capacity"}
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}
