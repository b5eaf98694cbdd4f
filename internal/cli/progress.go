package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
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

// accountProgress repeats its line while nothing happens, so that a run which waits says what for.
type accountProgress struct {
	mu       sync.Mutex
	progress *progress
	line     string

	stopped   chan struct{}
	repeating sync.WaitGroup
}

func followAccounts(env Env) *accountProgress {
	p := &accountProgress{progress: newProgress(env), line: "Finding the accounts", stopped: make(chan struct{})}
	p.repeating.Go(func() {
		for {
			select {
			case <-p.stopped:
				return
			case <-time.After(terminalInterval):
				p.mu.Lock()
				p.progress.show(p.line)
				p.mu.Unlock()
			}
		}
	})
	return p
}

func (p *accountProgress) update(total int, unread []accounts.Member) {
	// So many accounts are sure to take a while, and so few fit on the line.
	const manyAccounts, fewAccounts = 20, 3
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line = fmt.Sprintf("Read %d of %s", total-len(unread), words.Count(total, "account"))
	switch {
	case len(unread) == 0:
		p.line += ", looking up prices"
	case len(unread) <= fewAccounts:
		var ids []string
		for _, member := range unread {
			ids = append(ids, member.ID)
		}
		p.line += ", waiting for " + strings.Join(ids, ", ")
	case len(unread) == total && total >= manyAccounts:
		p.progress.next = time.Time{}
		p.progress.show(p.line)
	}
}

func (p *accountProgress) stop() {
	close(p.stopped)
	p.repeating.Wait()
	p.progress.clear()
}
