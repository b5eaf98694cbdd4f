package file_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

var testWindow = usage.Window{Days: usage.DefaultWindowDays}

func read(t testing.TB, content string, spec file.Spec, pool usage.Pool) (usage.Series, error) {
	t.Helper()
	spec.Path = filepath.Join(t.TempDir(), "usage.csv")
	if err := os.WriteFile(spec.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return spec.Read(t.Context(), awsconfig.Access{}, pool, testWindow)
}

func minimums(series usage.Series) []float64 {
	var all []float64
	for _, hour := range series.Hours {
		all = append(all, hour.Min)
	}
	return all
}

func gzipped(content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(content))
	_ = writer.Close()
	return packed.String()
}

// expand turns @1, @2 and @3 into three hours in a row, from 13:00 UTC on 25 March 2026.
func expand(content string) string {
	return strings.NewReplacer("@1", "2026-03-25T13:00:00Z", "@2", "2026-03-25T14:00:00Z", "@3", "2026-03-25T15:00:00Z", "@4", "2026-03-25T16:00:00Z").Replace(content)
}

var firstHour = time.Date(2026, 3, 25, 13, 0, 0, 0, time.UTC)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "time,gpus\n@1,8\n@2,1200.5\n@3,16\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand(strings.ReplaceAll(clean, ",", "\t")))
	for name, content := range map[string]string{
		"clean":                 clean,
		"gzip":                  gzipped(expand(clean)),
		"UTF-16 with tabs":      utf16,
		"BOM and CRLF":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"lone CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"bars":                  strings.ReplaceAll(clean, ",", "|"),
		"decimal comma":         "sep=;\nTime;GPUs\n@1;8\n@2;1.200,5\n@3;16\n",
		"thousands":             "time,gpus\n@1,8\n@2,\"1,200.5\"\n@3,16\n",
		"title and empty rows":  "Usage, by hour,\nFrom,2026-03-25,to,2026-03-26\n,,\n\n TIME , GPUs ,\n@1, 8,\n\n@2, 1200.5,\n@3, 16,\n,,\n",
		"totals and a remark":   clean + "Total,1224.5\nExported from the dashboard\n",
		"a quote in the title":  "The 19\" racks\n" + clean,
		"spaces around quotes":  "time, gpus\n@1, \"8\" \n@2, \"1200.5\"\n@3,16\n",
		"newest first":          "time,gpus\n@3,16\n@2,1200.5\n@1,8\n",
		"pasted twice":          clean + clean,
		"twice, rows numbered":  "n,time,gpus\n1,@1,8\n2,@2,1200.5\n3,@3,16\n4,@1,8\n5,@2,1200.5\n6,@3,16\n",
		"twice, export dated":   "time,gpus,exported\n@1,8,2026-04-01\n@2,1200.5,2026-04-01\n@3,16,2026-04-01\n@1,8,2026-04-02\n",
		"conflict takes lowest": clean + "@1,80\n",
		"labelled series":       "time,node,gpus\n@1,a,4\n@1,b,4\n@1,B,4\n@2,a,1200\n@2,b,0.5\n@3,a,16\n@3,b,\n",
		"numbered series":       "time,team,gpus\n@1,1,4\n@1,2,4\n@2,1,1200\n@2,2,0.5\n@3,1,16\n",
		"a total series":        "time,team,gpus\n@1,a,8\n@1,Total,8\n@2,a,1200.5\n@2,Total,1200.5\n@3,a,16\n",
		"another pool's rows":   "time,instance_type,gpus\n@1,p5.48xlarge,8\n@1,g5.xlarge,9\n@2,p5.48xlarge,1200.5\n@3,P5.48xlarge,16\n",
		"date and hour apart":   "date,hour,gpus\n2026-03-25,13,8\n2026-03-25,14,1200.5\n2026-03-25,15,16\n",
		"CloudWatch console":    "Id,m1\nStatusCode,Complete\nMessages,\nFull label,us-east-1:AWS/AutoScaling Minimum 3600\nLabel,GroupInService\n2026/03/25 13:00:00,8\n2026/03/25 14:00:00,1200.5\n2026/03/25 15:00:00,16\n",
		"jobs":                  "start,end,gpus\n@1,@4,8\n@2,@3,1192.5\n@3,,8\n,,64\n",
		"jobs with IDs, twice":  "Job ID,Start,End,GPUs\n" + strings.Repeat("1,@1,@4,4\n2,@1,@4,4\n2.batch,@1,@4,4\n3,@2,@3,1192.5\n4,@3,@4,8\n", 2),
	} {
		series, err := read(t, expand(content), file.Spec{}, usage.Pool{Unit: "gpu", InstanceTypes: []string{"p5.48xlarge"}})
		if got := minimums(series); err != nil || !slices.Equal(got, []float64{8, 1200.5, 16}) || !series.Start.Equal(firstHour) {
			t.Errorf("%s: got %v from %v, %v", name, got, series.Start, err)
		}
	}
}

func TestSpellingsOfOneHour(t *testing.T) {
	for _, cell := range []string{
		"2026-03-25 13:00", "2026-03-25 13:00:00.000", "2026-03-25T15:00:00+02:00", "2026-03-25 07:30:00 -0530", "2026-03-25 14:00:00+01",
		"2026-03-25 13:00:00 UTC", "2026-03-25 13:00:00 +0000 UTC", "2026-03-25t13:00:00z", "2026/3/25 13:00", "2026-03-25T13", "25.03.2026 13:00",
		"25/03/2026 13:00:00", "3/25/26 1:00 PM", "3/25/2026, 1:00:00 pm", "25 Mar 2026 13:00", "25-Mar-26 13:00", "March 25th, 2026 at 1 PM",
		"Wed, 25 Mar 2026 13:00:00 GMT", "Wed Mar 25 13:00:00 UTC 2026", "20260325T130000Z", "20260325130000", "2026032513", "46106.5416666667",
		"1774443600", "1774443600.5", "1774443600000", "1774443600000000000",
	} {
		series, err := read(t, fmt.Sprintf("time,gpus\n%q,8\n", cell), file.Spec{}, usage.Pool{})
		if err != nil || !series.Start.Equal(firstHour) {
			t.Errorf("%s: got %v, %v", cell, series.Start, err)
		}
	}
}

func TestSettingsSettleDoubts(t *testing.T) {
	for name, test := range map[string]struct {
		content string
		spec    file.Spec
		start   string
		want    []float64
	}{
		"day first":      {"time,gpus\n01/02/2026 00:00,8\n", file.Spec{DateOrder: "dmy"}, "2026-02-01T00:00:00Z", []float64{8}},
		"thousands":      {"time;gpus\n@1;1.200\n", file.Spec{DecimalSeparator: ","}, "2026-03-25T13:00:00Z", []float64{1200}},
		"sum":            {"Time,a ,b\n@1,1,2\n@2,null,2\n", file.Spec{ValueColumn: "a + b"}, "2026-03-25T13:00:00Z", []float64{3, 2}},
		"product":        {"from,to,n,milli\n0,3600,2,250\n", file.Spec{StartColumn: "from", EndColumn: "to", ValueColumn: "n * milli / 1000", TimeOrigin: firstHour}, "2026-03-25T13:00:00Z", []float64{0.5}},
		"retired type":   {"time,kind,gpus\n@1,old,8\n@2,new,8\n", file.Spec{Where: map[string][]string{"Kind": {"OLD"}}}, "2026-03-25T13:00:00Z", []float64{8, 0}},
		"clocks back":    {"time,gpus\n2026-11-01 00:00,1\n2026-11-01 01:00,2\n2026-11-01 01:00,3\n2026-11-01 02:00,4\n", file.Spec{TimeZone: "America/New_York"}, "2026-11-01T04:00:00Z", []float64{1, 2, 3, 4}},
		"clocks ahead":   {"time,gpus\n2026-03-08 01:00,1\n2026-03-08 03:00,2\n", file.Spec{TimeZone: "America/New_York"}, "2026-03-08T06:00:00Z", []float64{1, 2}},
		"no label asked": {"time,run,gpus\n@1,a,8\n@1,b,8\n", file.Spec{LabelColumns: []string{}}, "2026-03-25T13:00:00Z", []float64{8}},
	} {
		series, err := read(t, expand(test.content), test.spec, usage.Pool{})
		if got := minimums(series); err != nil || !slices.Equal(got, test.want) || series.Start.Format(time.RFC3339) != test.start {
			t.Errorf("%s: got %v from %v, %v", name, got, series.Start, err)
		}
	}
}

func TestALateDateSettlesTheOrder(t *testing.T) {
	var content strings.Builder
	content.WriteString("time,gpus\n")
	start := time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
	for at := start; at.Day() < 14; at = at.Add(time.Minute) {
		content.WriteString(at.Format("02/01/2006 15:04") + ",8\n")
	}
	if series, err := read(t, content.String(), file.Spec{}, usage.Pool{}); err != nil || !series.Start.Equal(start) || len(series.Hours) != 13*24 {
		t.Errorf("got %d hours from %v, %v", len(series.Hours), series.Start, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	packed := gzipped(expand("time,gpus\n@1,8\n@2,8\n"))
	for _, test := range []struct {
		content string
		spec    file.Spec
		want    string
	}{
		{"", file.Spec{}, "the file is empty"},
		{"@1,8\n@2,8\n", file.Spec{}, "found no header"},
		{"PK\x03\x04", file.Spec{}, "save the sheet as CSV"},
		{"Title\n\ntime,gpus\n@1,8\n@2,NaN\n", file.Spec{}, `line 5: column "gpus": "NaN" is not a number`},
		{"time,gpus\n@1,\"8\n", file.Spec{}, "line 2: a quote is never closed"},
		{"time,node,gpus\n@1,a,8\n@2,\"b\"c,8\n", file.Spec{}, "line 3: a cell has a quote in its middle"},
		{"time,gpus\n@1,8\n@2,-1\n", file.Spec{}, `line 3: column "gpus": -1 is negative`},
		{"time,gpus\n@1,8\n@2,+Inf\n", file.Spec{}, `line 3: column "gpus": "+Inf" is not a number`},
		{"time,gpus\n@1,8\n@2,1.20 K\n", file.Spec{}, "with no unit"},
		{"time,gpus\n@1,8\n@2,8,5\n", file.Spec{}, "line 3: the row has 3 cells and the header 2"},
		{"time,gpus\n@1,8\n2026-03-25T1", file.Spec{}, "line 3: the row has 1 of 2 cells"},
		{"time,gpus\n@1,8\nyesterday,8\n", file.Spec{}, `line 3: column "time": "yesterday" is not a time`},
		{"time,gpus\n2026-03-25 13:00 PST,8\n", file.Spec{}, "name a zone in time_zone"},
		{"time,gpus\n01/02/2026 00:00,8\n", file.Spec{}, "set date_order"},
		{"time,gpus\n13/02/2026 00:00,8\n02/13/2026 01:00,8\n", file.Spec{}, "line 3"},
		{"time;gpus\n@1;1.200\n", file.Spec{}, "set decimal_separator"},
		{"time,gpus\n@1,\"1,200\"\n", file.Spec{}, "set decimal_separator"},
		{"time;gpus\n@1;1,5\n@2;1.5\n", file.Spec{}, "write them all one way"},
		{"time,gpus\n3600,8\n", file.Spec{}, "set time_origin"},
		{"time,gpus\n2026-03-08 02:30,8\n", file.Spec{TimeZone: "America/New_York"}, "never happened"},
		{"time,gpus\n@1,8\n", file.Spec{TimeZone: "Mars"}, `time_zone "Mars"`},
		{"time,all,a,b\n@1,3,1,2\n", file.Spec{}, `set value_column: it could be any of "all", "a", "b"`},
		{"time,all,a,b\n@1,3,1,2\n", file.Spec{ValueColumn: "all + a"}, "counts usage twice"},
		{"time,gpus\n@1,8\n", file.Spec{ValueColumn: "gpu"}, `has only "time", "gpus"`},
		{"time,nodes\n@1,8\n", file.Spec{}, "set unit to instance"},
		{"time,account,instances\n@1,111111111111,8\n", file.Spec{}, "set unit to instance"},
		{"time,gpu_util\n@1,80\n", file.Spec{}, "does not seem to count"},
		{"time,team,gpus\n@1,a,8\n", file.Spec{Where: map[string][]string{"team": {"b"}}}, `whose values include ["a"]`},
		{"date,gpus\n2026-03-01,8\n2026-03-02,8\n", file.Spec{}, "coarser than hourly"},
		{"start,end,gpus\n@2,@1,8\n", file.Spec{}, "line 2: the job ends"},
		{"start,end,gpus\n" + strings.Repeat("@1,@3,8\n@2,@3,8\n", 2), file.Spec{}, "4 of 4 rows repeat"},
		{"start,end,gpus\n@1,2099-01-01,8\n", file.Spec{}, "placeholder date"},
		{"time,gpus\n@1," + strings.Repeat("8", 3*file.MaxLineBytes), file.Spec{}, "longer than the limit"},
		{packed[:len(packed)-9], file.Spec{}, "cut short"},
		{gzipped(expand("time,gpus\n@1,8\n") + strings.Repeat("\n", 20<<20)), file.Spec{}, "unpacks to over"},
	} {
		if _, err := read(t, expand(test.content), test.spec, usage.Pool{Unit: "gpu"}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60q: got %.200v, want %q", test.content, err, test.want)
		}
	}
}

func TestOverlappingFilesCountOnce(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"a.csv": "time,node,gpus\n@1,x,8\n@2,x,4\n", "b.csv": "GPUs;Node;Time\n4;x;@2\n2;x;@3\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(expand(content)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	series, err := file.Spec{Path: filepath.Join(dir, "*.csv")}.Read(t.Context(), awsconfig.Access{}, usage.Pool{}, usage.Window{})
	if got := minimums(series); err != nil || !slices.Equal(got, []float64{8, 4, 2}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(expand("Title\ntime;node;gpus\n@1;a;1,5\n25.03.2026 14:00;b;2\n"))
	f.Add(expand("JobID|Start|End|AllocTRES\n1|@1|@3|gres/gpu=8\n1.0|@1|Unknown|cpu=1\n"))
	f.Add(`{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"a":"b"},"values":[[1774443600,"8"]]}]}}`)
	f.Add("PAR1\x00\x00\x00\x00PAR1")
	f.Add(expand("ChargePeriodStart,ChargePeriodEnd,ConsumedQuantity\n@1,@2,1\n"))
	f.Fuzz(func(t *testing.T, content string) {
		series, _ := read(t, content, file.Spec{}, usage.Pool{})
		for _, hour := range series.Hours {
			if !(hour.Min >= 0 && hour.Min <= hour.Mean+1e-6) {
				t.Fatalf("impossible hour %+v", hour)
			}
		}
	})
}
