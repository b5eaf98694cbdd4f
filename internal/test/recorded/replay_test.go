// Package recorded_test replays replies of real AWS through the SDK into the product.
// The recordings are read in place. Their README gives their origins and licences.
package recorded_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// replies are keyed by text that only their request has, in its path, its X-Amz-Target or its body.
type replies map[string]http.HandlerFunc

// replay returns a cloud that gives the replies. Its empty sandbox answers the calls that were not recorded.
func replay(t *testing.T, recorded replies) *testenv.Cloud {
	cloud := testenv.NewCloud(t, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		request := r.URL.Path + " " + r.Header.Get("X-Amz-Target") + " " + string(body)
		for text, reply := range recorded {
			if strings.Contains(request, text) {
				reply(w, r)
				return
			}
		}
		cloud.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	cloud.URL = server.URL
	return cloud
}

// object is a recorded JSON object, whose shape differs with each call.
type object = map[string]any

func recording(t *testing.T, folder, name string) string {
	t.Helper()
	return testenv.Contents(t, testenv.Shared(t, "aws-recorded", folder, name))
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// custodian reads one of Cloud Custodian's recordings, which hold a reply as boto3 parsed it.
func custodian(t *testing.T, name string) object {
	t.Helper()
	reply := decode[struct{ Data object }](t, recording(t, "cloud-custodian", name+".json")).Data
	delete(reply, "ResponseMetadata")
	return reply
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
