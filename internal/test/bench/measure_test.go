// Package bench_test times each job beside its peer, as whole processes. Run it with make bench, on Linux.
package bench_test

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// contender is one side of a race.
type contender struct {
	name    string
	command func() *exec.Cmd
	// weighed starts the name of the process whose memory counts. It is empty for the command itself.
	weighed string
	exit    int
}

func running(name, program string, args ...string) contender {
	return contender{name: name, command: func() *exec.Cmd { return exec.Command(program, args...) }}
}

// race reports each side's median time over turns taken in rotation, and its peak memory from one more run, since watching takes time.
func race(b *testing.B, sides ...contender) (outputs []string) {
	times, outputs := make([][]float64, len(sides)), make([]string, len(sides))
	for b.Loop() {
		for i, side := range sides {
			started := time.Now()
			cmd := side.command()
			out, err := cmd.Output()
			if cmd.ProcessState.ExitCode() != side.exit {
				b.Fatalf("%s: %v\n%.2000s", side.name, err, out)
			}
			times[i], outputs[i] = append(times[i], time.Since(started).Seconds()), string(out)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, side := range sides {
		slices.Sort(times[i])
		b.ReportMetric(times[i][len(times[i])/2], side.name+"-s")
		b.ReportMetric(peakMiB(b, side), side.name+"-MiB")
	}
	return outputs
}

// peakMiB reads /proc, because the figure that wait gives is never below the parent's own.
func peakMiB(b *testing.B, side contender) (peak float64) {
	cmd := side.command()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case <-ended:
			return peak
		case <-time.After(time.Millisecond):
			for _, pid := range watched(fmt.Sprint(cmd.Process.Pid), side.weighed) {
				status, _ := os.ReadFile("/proc/" + pid + "/status")
				var kib float64
				_, rest, _ := strings.Cut(string(status), "VmHWM:")
				if _, err := fmt.Sscan(rest, &kib); err == nil {
					peak = max(peak, kib/1024)
				}
			}
		}
	}
}

func watched(pid, name string) (pids []string) {
	if name == "" {
		return []string{pid}
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if program, _ := os.Readlink("/proc/" + child + "/exe"); strings.HasPrefix(filepath.Base(program), name) {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

// saved writes a file, in the directory $BENCH_KEEP if that is set, so that it can be profiled by hand.
func saved(b *testing.B, name string, write func(*bufio.Writer)) string {
	path := filepath.Join(cmp.Or(os.Getenv("BENCH_KEEP"), b.TempDir()), name)
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	write(out)
	if err := errors.Join(out.Flush(), file.Sync(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return path
}
