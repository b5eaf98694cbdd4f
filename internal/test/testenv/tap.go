package testenv

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
)

// Tap is a second address of a Cloud, which keeps what it is sent.
type Tap struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Request is what a Tap was sent. Only EC2 and STS send a form.
type Request struct {
	Header http.Header
	Form   url.Values
}

// Tap serves the sandbox on loopback until the test ends.
func (c *Cloud) Tap(t testing.TB) *Tap {
	tap := &Tap{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		form, _ := url.ParseQuery(string(body))
		tap.mu.Lock()
		tap.requests = append(tap.requests, Request{Header: r.Header.Clone(), Form: form})
		tap.mu.Unlock()

		r.Body = io.NopCloser(bytes.NewReader(body))
		c.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	tap.URL = server.URL
	return tap
}

// Requests returns those of one action, or all of them for "".
func (t *Tap) Requests(action string) []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	isOther := func(r Request) bool { return action != "" && r.Form.Get("Action") != action }
	return slices.DeleteFunc(slices.Clone(t.requests), isOther)
}
