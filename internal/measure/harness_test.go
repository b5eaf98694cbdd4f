package measure_test

import (
	"compress/gzip"
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

var h100 = usage.Pool{InstanceTypes: []string{"p5.48xlarge"}, Region: "us-east-1", Unit: "gpu"}

// The reference values of case H3.
const (
	h3Floor = 118
	h3Mean  = 194.802
)

// trace is a tenant of the Helios cluster, each minute, moved to end a week ago so that every source still keeps it.
type trace struct {
	samples [][2]float64
	window  usage.Window
	// leastMean is the floor that hourly data allows.
	leastMean float64
}

func helios(t *testing.T) trace {
	file, err := os.Open(testenv.Shared(t, "traces", "helios-earth-gpus-minutely.csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := csv.NewReader(unpacked).ReadAll()
	h := trace{window: usage.Window{Days: 19, End: time.Now().UTC().Truncate(testenv.Day).AddDate(0, 0, -7)}, leastMean: math.Inf(1)}
	column := slices.Index(rows[0], "vc6YE")
	rows = rows[len(rows)-19*1440:]
	for i, row := range rows {
		value, _ := strconv.ParseFloat(row[column], 64)
		h.samples = append(h.samples, [2]float64{float64(h.window.End.Unix() - int64(len(rows)-i)*60), value})
	}
	for _, mean := range h.hourly() {
		h.leastMean = min(h.leastMean, mean[1])
	}
	return h
}

func (h trace) hourly() (means [][2]float64) {
	for hour := range slices.Chunk(h.samples, 60) {
		mean := [2]float64{hour[0][0], 0}
		for _, sample := range hour {
			mean[1] += sample[1] / 60
		}
		means = append(means, mean)
	}
	return means
}

func floorOf(t *testing.T, cloud *testenv.Cloud, choice measure.Choice, window usage.Window) (measure.Measurement, error) {
	return measure.Floor(t.Context(), cloud.Access(), choice, h100, window)
}

func (h trace) matches(t *testing.T, cloud *testenv.Cloud, choice measure.Choice, floor float64) {
	t.Helper()
	m, err := floorOf(t, cloud, choice, h.window)
	if err != nil || math.Abs(m.Floor-floor) > 1e-3 || math.Abs(m.Mean-h3Mean) > 1e-3 || m.Hours != 456 || m.HoursMissing != 0 {
		t.Errorf("got floor %v, mean %v, %d hours, %d missing, %v; want floor %v", m.Floor, m.Mean, m.Hours, m.HoursMissing, err, floor)
	}
}

func refuses(t *testing.T, cloud *testenv.Cloud, choice measure.Choice, window usage.Window, want string) string {
	t.Helper()
	_, err := floorOf(t, cloud, choice, window)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
	return err.Error()
}
