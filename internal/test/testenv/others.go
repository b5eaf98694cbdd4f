package testenv

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Require is the terraform block for this provider and some of HashiCorp's, and skips the test if one is not installed.
func Require(t testing.TB, names ...string) string {
	t.Helper()
	lines := ""
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(providerMirror(), "registry.terraform.io", "hashicorp", name)); err != nil {
			Missing(t, "the hashicorp/"+name+" provider (make tools installs it)")
		}
		lines += fmt.Sprintf("    %s = { source = \"registry.terraform.io/hashicorp/%[1]s\" }\n", name)
	}
	return strings.Replace(RequireCapacity, "  }\n", lines+"  }\n", 1)
}

// NoInternet is environment that sends whatever is not for loopback to a closed port.
var NoInternet = []string{"HTTPS_PROXY=http://127.0.0.1:9", "HTTP_PROXY=http://127.0.0.1:9", "NO_PROXY=", "no_proxy="}

func serveJSON(t testing.TB, replies map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, known := replies[r.URL.Path]
		if !known {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// AzureProvider is a provider block that takes a made-up token from loopback, which is all that planning a create needs.
func AzureProvider(t testing.TB) string {
	const id = "00000000-0000-4000-8000-000000000000"
	claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid": %q, "tid": %[1]q, "appid": %[1]q}`, id))
	url := serveJSON(t, map[string]string{"/token": `{"access_token": "e30.` + claims + `.", "expires_in": "3600", "token_type": "Bearer"}`})
	return fmt.Sprintf(`provider "azurerm" {
  features {}
  subscription_id                 = %q
  use_cli                         = false
  use_msi                         = true
  msi_endpoint                    = "%s/token"
  resource_provider_registrations = "none"
}
`, id, url)
}

// KubernetesProvider is a provider block for an API server that knows the schedulers' kinds and holds nothing.
func KubernetesProvider(t testing.TB) string {
	replies := map[string]string{
		"/api": `{"kind": "APIVersions", "versions": []}`,
		"/openapi/v2": `{"swagger": "2.0", "definitions": {"io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta":
			{"type": "object", "properties": {"name": {"type": "string"}}}}}`,
	}
	var groups, definitions []string
	for apiVersion, kind := range map[string]string{
		"apiextensions.k8s.io/v1": "CustomResourceDefinition", "kueue.x-k8s.io/v1beta2": "ClusterQueue",
		"scheduling.run.ai/v2": "Queue", "karpenter.k8s.aws/v1": "EC2NodeClass",
		"karpenter.sh/v1": "NodePool", "eks.amazonaws.com/v1": "NodeClass",
	} {
		group, version, _ := strings.Cut(apiVersion, "/")
		groups = append(groups, fmt.Sprintf(`{"name": %q, "versions": [{"groupVersion": %q, "version": %q}]}`, group, apiVersion, version))
		replies["/apis/"+apiVersion] = fmt.Sprintf(`{"groupVersion": %q, "resources": [{"name": "%ss", "kind": %q}]}`, apiVersion, strings.ToLower(kind), kind)
		definitions = append(definitions, fmt.Sprintf(`{"spec": {"group": %q, "names": {"kind": %q}, "versions": [{"name": %q, "schema":
			{"openAPIV3Schema": {"type": "object", "properties": {"spec": {"x-kubernetes-preserve-unknown-fields": true}}}}}]}}`, group, kind, version))
	}
	replies["/apis"] = `{"kind": "APIGroupList", "groups": [` + strings.Join(groups, ",") + `]}`
	replies["/apis/apiextensions.k8s.io/v1/customresourcedefinitions"] = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinitionList",
		"items": [` + strings.Join(definitions, ",") + `]}`
	return fmt.Sprintf("provider \"kubernetes\" { host = %q }\n", serveJSON(t, replies))
}
