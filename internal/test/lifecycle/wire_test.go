package lifecycle_test

import (
	"net/http"
	"sync"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// wire stands between the callers and the sandbox, so that a model can act and look between any two calls.
type wire struct {
	box *sandbox.Sandbox

	mu            sync.Mutex
	before, after func()
}

// watch sets what happens around each call, or with nils ends that. It waits for a call that is under way.
func (w *wire) watch(before, after func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.before, w.after = before, after
}

func (w *wire) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.before != nil {
		w.before()
		// The sandbox loses a reply by a panic.
		defer w.after()
	}
	w.box.ServeHTTP(reply, request)
}
