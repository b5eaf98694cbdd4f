package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/mattn/go-isatty"
)

const (
	// clearLine returns to the start of a terminal's line, and erases it.
	clearLine = "\r\x1b[K"
	// A terminal's line is rewritten often. A log gets a new one now and then.
	terminalInterval = 200 * time.Millisecond
	logInterval      = 5 * time.Second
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

func (p *progress) showBytes(done, total int64) {
	if total > 0 {
		p.show(fmt.Sprintf("Reading: %d%% of %d MB", done*100/total, total/1e6))
	}
}

func (p *progress) showChecks(done, total int, what string) {
	p.show(fmt.Sprintf("Checked %s (%d of %d)", what, done, total))
}

func (p *progress) show(line string) {
	now := p.env.Now()
	if now.Before(p.next) {
		return
	}
	p.shown = true
	if p.terminal {
		fmt.Fprint(p.env.Stderr, clearLine, line)
		p.next = now.Add(terminalInterval)
	} else {
		fmt.Fprintln(p.env.Stderr, line)
		p.next = now.Add(logInterval)
	}
}

func (p *progress) clear() {
	if p.shown && p.terminal {
		fmt.Fprint(p.env.Stderr, clearLine)
	}
}
