package bench_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// BenchmarkAdvice prices every product on three years of hours, with twenty holdings that end one after another.
func BenchmarkAdvice(b *testing.B) {
	const days = 3 * 365
	now := time.Now().UTC().Truncate(time.Hour)
	path := saved(b, "three_years.csv", func(out *bufio.Writer) {
		random := rand.New(rand.NewPCG(1, 0))
		fmt.Fprintln(out, "time,gpus")
		for back := days * 24; back > 0; back-- {
			at := now.Add(-time.Duration(back) * time.Hour)
			fmt.Fprintf(out, "%s,%d\n", at.Format(time.RFC3339), 520+random.IntN(200))
		}
	})
	settings := saved(b, "capacity.yaml", func(out *bufio.Writer) { fmt.Fprintln(out, "capacity: {}") })
	arguments := append([]string{"advise", path}, strings.Fields(fmt.Sprintf(
		"--window-days %d --unit gpu --instance-types p5.48xlarge --zones us-east-1a --duration-days 365 "+
			"--on-demand-rate 4 --committed-rate 3 --reserved-instance-rate 2.9 --block-rate 3.5 --quote acme,3.2,90 "+
			"--account off --format json", days))...)
	for i := range 20 {
		arguments = append(arguments, "--held", "1,"+now.AddDate(0, 0, 14*(i+1)).Format(time.DateOnly))
	}
	program := testenv.Binary(b)
	outputs := race(b, running("capacity", program, arguments...),
		running("with_settings", program, append(arguments, "--settings", settings)...))
	for _, output := range outputs {
		var advised struct {
			Count    int `json:"instance_count"`
			Evidence struct{ Hours int }
		}
		if json.Unmarshal([]byte(output), &advised) != nil || advised.Count != 45 || advised.Evidence.Hours != days*24 {
			b.Fatalf("got %+v", advised)
		}
	}
}
