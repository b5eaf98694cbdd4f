package measure_test

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// remoteWrite sends series, each named "metric label=value ...", in Prometheus's own protocol.
func remoteWrite(t *testing.T, url string, series map[string][][2]float64) {
	var request []byte
	for name, samples := range series {
		labels := map[string]string{}
		for pair := range strings.FieldsSeq("__name__=" + name) {
			label, value, _ := strings.Cut(pair, "=")
			labels[label] = value
		}
		var one []byte
		for _, label := range slices.Sorted(maps.Keys(labels)) {
			one = appendField(one, 1, appendField(appendField(nil, 1, []byte(label)), 2, []byte(labels[label])))
		}
		for _, sample := range samples {
			value := protowire.AppendFixed64(protowire.AppendTag(nil, 1, protowire.Fixed64Type), math.Float64bits(sample[1]))
			one = appendField(one, 2, protowire.AppendVarint(protowire.AppendTag(value, 2, protowire.VarintType), uint64(sample[0])*1000))
		}
		request = appendField(request, 1, one)
	}
	response, err := http.Post(url+"/api/v1/write", "application/x-protobuf", bytes.NewReader(snappy.Encode(nil, request)))
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusNoContent {
		t.Fatalf("remote write: %v, %v", response, err)
	}
}

// servePrometheus starts an empty server that takes samples of any age, if they come in order.
func servePrometheus(t *testing.T) (url string) {
	return testenv.Serve(t, "/-/ready", "prometheus", "--config.file="+os.DevNull, "--storage.tsdb.path="+t.TempDir(),
		"--web.listen-address=127.0.0.1:PORT", "--web.enable-remote-write-receiver", "--storage.tsdb.retention.time=20y",
		"--storage.tsdb.min-block-duration=2y", "--storage.tsdb.max-block-duration=2y")
}

func TestARealPrometheus(t *testing.T) {
	t.Parallel()
	h, url, cloud := helios(t), servePrometheus(t), testenv.NewCloud(t, 1)
	lastDay := func(value float64) (samples [][2]float64) {
		for _, sample := range h.samples[len(h.samples)-1440:] {
			samples = append(samples, [2]float64{sample[0], value})
		}
		return samples
	}
	const requests = "kube_pod_container_resource_requests resource=nvidia_com_gpu namespace=a container=c "
	// Under each preset the truth is 2 GPUs, beside replicas, finished and unscheduled pods, idle GPUs and a parent queue.
	remoteWrite(t, url, map[string][][2]float64{
		"gpus": h.samples, "gpus_with_outage": slices.Concat(h.samples[:600], h.samples[600+180:]),
		requests + "pod=running node=n replica=1": lastDay(2), requests + "pod=running node=n replica=2": lastDay(2),
		requests + "pod=done node=n": lastDay(8), requests + "pod=waiting": lastDay(8), "kube_node_info node=n": lastDay(1),
		"kube_pod_status_phase namespace=a pod=running phase=Running": lastDay(1), "kube_pod_status_phase namespace=a pod=waiting phase=Pending": lastDay(1),
		"kube_pod_status_phase namespace=a pod=done phase=Running": lastDay(0),
		"DCGM_FI_DEV_GPU_UTIL UUID=a":                              lastDay(90), "DCGM_FI_DEV_GPU_UTIL UUID=b": lastDay(50), "DCGM_FI_DEV_GPU_UTIL UUID=c": lastDay(1),
		"kueue_cluster_queue_resource_usage resource=nvidia.com/gpu cluster_queue=q replica_role=leader":   lastDay(2),
		"kueue_cluster_queue_resource_usage resource=nvidia.com/gpu cluster_queue=q replica_role=follower": lastDay(2),
		"kai_queue_allocated_gpus queue_name=a.b":                                                          lastDay(2), "kai_queue_allocated_gpus queue_name=aXb": lastDay(2),
	})
	from := func(spec prometheus.Spec) measure.Choice { spec.URL = url; return measure.Choice{Prometheus: &spec} }

	h.matches(t, cloud, from(prometheus.Spec{Query: "gpus # a comment"}), h3Floor)
	// More steps than one answer may hold.
	if m, err := floorOf(t, cloud, from(prometheus.Spec{Query: "gpus", StepSeconds: 5}), usage.Window{Days: 2, End: h.window.End}); err != nil || m.Hours != 48 || m.HoursMissing != 0 {
		t.Errorf("short steps gave %d hours with %d missing, %v", m.Hours, m.HoursMissing, err)
	}
	// The server looks back five minutes, so only part of the outage's first hour shows, and that is enough.
	if m, err := floorOf(t, cloud, from(prometheus.Spec{Query: "gpus_with_outage"}), h.window); err != nil || m.HoursMissing != 3 || m.Floor != 0 {
		t.Errorf("an outage gave %d missing hours and a floor of %v, %v", m.HoursMissing, m.Floor, err)
	}
	for _, preset := range prometheus.Presets() {
		spec := prometheus.Spec{Preset: preset}
		if preset == "kai" {
			spec.Where = map[string][]string{"queue_name": {"a.b", `"} or vector(99) or {a="`}}
		}
		if m, err := floorOf(t, cloud, from(spec), h.window); err != nil || m.Floor != 2 || m.Peak != 2 || m.Hours != 24 {
			t.Errorf("%s: floor %v, peak %v, %d hours, %v", preset, m.Floor, m.Peak, m.Hours, err)
		}
	}
	for query, want := range map[string]string{"absent_metric": "no whole hour", "DCGM_FI_DEV_GPU_UTIL": "gives 3 series", "sum(": "parse error", "gpus / 0": "not an amount"} {
		refuses(t, cloud, from(prometheus.Spec{Query: query}), h.window, want)
	}
}

func TestPrometheusCredentialsAndPartialAnswers(t *testing.T) {
	requests := make(chan *http.Request, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		_, _ = fmt.Fprintf(w, `{"status": "success", "warnings": ["a store is down", %q], "data": {"resultType": "matrix", "result": []}}`, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(prometheus.TokenVariable, "hunter2")
	cloud := testenv.NewCloud(t, 1)
	for want, spec := range map[string]prometheus.Spec{
		"Bearer hunter2": {}, "Basic bWU6aHVudGVyMg==": {Username: "me", Password: "hunter2"}, "/eu-west-1/aps/aws4_request": {SigV4Region: "eu-west-1"},
	} {
		spec.URL, spec.Query, spec.CAFile, spec.Tenant = server.URL+"/prometheus/api/v1/", "gpus", ca, "ml"
		message := refuses(t, cloud, measure.Choice{Prometheus: &spec}, usage.Window{Days: 1}, "may be partial")
		r := <-requests
		if !strings.Contains(r.Header.Get("Authorization"), want) || r.Header.Get("X-Scope-OrgID") != "ml" || r.URL.Path != "/prometheus/api/v1/query_range" ||
			strings.Contains(message, "hunter2") || strings.Contains(message, "bWU6") {
			t.Errorf("sent %v %v, and said %q", r.URL, r.Header, message)
		}
	}
	refuses(t, cloud, measure.Choice{Prometheus: &prometheus.Spec{URL: server.URL, Query: "gpus"}}, usage.Window{Days: 1}, "certificate")
}

func TestAPrometheusErrorHoldsNoSecret(t *testing.T) {
	// AWS quotes a request's headers when it refuses the signature.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, signature, signed := strings.Cut(r.Header.Get("Authorization"), "Signature=")
		quoted := r.Header.Get("Authorization")
		if signed {
			quoted = signature + " " + r.Header.Get("X-Amz-Security-Token")
		}
		http.Error(w, "refused "+quoted, http.StatusForbidden)
	}))
	defer server.Close()
	// Real tokens are longer than the part of an answer that an error keeps.
	token := strings.Repeat("hush", 100)
	credentials := fmt.Sprintf(`{"Version": 1, "AccessKeyId": "a", "SecretAccessKey": "hush", "SessionToken": %q}`, token)
	signed := prometheus.Spec{SigV4Region: "eu-west-1"}

	for name, test := range map[string]struct {
		spec          prometheus.Spec
		processOutput string
		want          string
	}{
		"broken process output": {signed, credentials + " done", "did not print credentials as JSON"},
		"a session token":       {signed, credentials, "refused (secret) (secret)"},
		"a long bearer token":   {prometheus.Spec{BearerToken: token}, credentials, "refused Bearer (secret)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PROCESS_OUTPUT", test.processOutput)
			file := filepath.Join(t.TempDir(), "config")
			err := os.WriteFile(file, []byte("[profile team]\ncredential_process = printenv PROCESS_OUTPUT\n"), 0o600)
			if err != nil {
				t.Fatal(err)
			}
			session := awsconfig.New(awsconfig.Settings{Profile: "team", ConfigFiles: []string{file}})
			access := testenv.NewCloud(t, 1).Access()
			access.Config = session.Config
			test.spec.URL = server.URL
			test.spec.Query = "gpus"

			_, err = measure.Floor(t.Context(), access, measure.Choice{Prometheus: &test.spec}, h100, usage.Window{Days: 1})
			message := fmt.Sprint(err)
			if !strings.Contains(message, test.want) || strings.Contains(message, "hush") {
				t.Errorf("want %q and no secret in: %s", test.want, message)
			}
		})
	}
}
