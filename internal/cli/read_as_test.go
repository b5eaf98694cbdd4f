package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
)

// answerSixty gives 60 for every minute.
func answerSixty(w http.ResponseWriter, r *http.Request) {
	start, _ := strconv.ParseFloat(r.FormValue("start"), 64)
	end, _ := strconv.ParseFloat(r.FormValue("end"), 64)
	var points []string
	for at := start; at <= end; at += 60 {
		points = append(points, fmt.Sprintf(`[%.0f, "60"]`, at))
	}
	const answer = `{"status": "success", "data": {"resultType": "matrix", "result": [{"metric": {}, "values": [%s]}]}}`
	fmt.Fprintf(w, answer, strings.Join(points, ","))
}

func TestEveryOutputSaysHowTheUsageWasRead(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(answerSixty))
	defer server.Close()
	source := []string{
		"--prometheus", server.URL, "--query", "gpus\n# <b>", "--window-days", "4",
		"--unit", "gpu", "--instance-types", "p5.48xlarge", "--region", "us-east-1",
	}
	const backtest = "backtest --lookback-days 1 --every-days 1 --term-days 1"
	for command, want := range map[string]string{
		"floor":                     "\nRead as    query gpus # <b>\n",
		"floor --format json":       `"read_as": "query gpus\n# <b>"`,
		"floor --format settings":   "\n    # Read as: query gpus # <b>\n",
		backtest:                    "\nRead as: query gpus # <b>\n",
		backtest + " --format json": `"read_as": "query gpus\n# <b>"`,

		"report --on-demand-rate 4 --committed-rate 3": "<dt>Read as</dt><dd>query gpus\n# &lt;b&gt;</dd>",
	} {
		var out strings.Builder
		env := cli.Env{Stdout: &out, Stderr: &out, Now: time.Now}
		code := cli.Run(t.Context(), append(strings.Fields(command), source...), env)
		if code != 0 || !strings.Contains(out.String(), want) {
			t.Errorf("%s exits %d, and lacks %q:\n%s", command, code, want, &out)
		}
	}
}
