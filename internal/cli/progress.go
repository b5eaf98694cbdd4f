package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/mattn/go-isatty"
)

// progress writes to standard error once a job has run long enough to wonder about.
type progress struct {
	env      Env
	terminal bool
	next     time.Time
	shown    bool
}

func isTerminal[Stream any](stream Stream) bool {
	file, isFile := any(stream).(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

func newProgress(env Env) *progress {
	return &progress{env: env, terminal: isTerminal(env.Stderr), next: env.Now().Add(time.Second)}
}

func (p *progress) show(done, total int64) {
	if total > 0 {
		p.say(fmt.Sprintf("Reading: %d%% of %d MB", done*100/total, total/1e6))
	}
}

func (p *progress) say(line string) {
	now := p.env.Now()
	if now.Before(p.next) {
		return
	}
	if p.shown = true; p.terminal {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K", line)
		p.next = now.Add(200 * time.Millisecond)
	} else {
		fmt.Fprintln(p.env.Stderr, line)
		p.next = now.Add(5 * time.Second)
	}
}

func (p *progress) clear() {
	if p.shown && p.terminal {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K")
	}
}
