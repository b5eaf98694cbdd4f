package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Call is one request that the sandbox has had.
type Call struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	Service string `json:"service"`
	Action  string `json:"action"`
	Error   string `json:"error,omitempty"`
	// RequestID is the ID that the reply carried. No two calls have the same.
	RequestID string `json:"request_id"`
	// Listed is how many reservations a DescribeCapacityReservations returned.
	Listed int `json:"listed,omitempty"`
	// Whole is true for a DescribeCapacityReservations with neither IDs nor filters.
	Whole bool `json:"whole,omitempty"`
}

type call struct {
	Call
	now     time.Time
	request *http.Request
	body    []byte
	form    url.Values
	// malformed is the first parameter that could not be read.
	malformed error

	header http.Header
	status int
	reply  []byte
}

type apiError struct {
	status        int
	code, message string
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

func invalid(code, format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func asAPIError(err error) *apiError {
	if failure, ok := errors.AsType[*apiError](err); ok {
		return failure
	}
	return invalid("InvalidParameterValue", "%v", err)
}

// replay is the answer to a call that had a client token.
type replay struct {
	parameters string
	again      func(*call) error
}

// once runs a call unless its token has been used, in which case it answers as before. act returns how to answer.
func (s *Sandbox) once(c *call, act func() (func(*call) error, error)) error {
	token := c.form.Get("ClientToken")
	key := c.Account + c.Region + c.Action + token
	if earlier, used := s.tokens[key]; used && token != "" {
		if earlier.parameters != string(c.body) {
			return invalid("IdempotentParameterMismatch", "The client token was used with other parameters.")
		}
		return earlier.again(c)
	}
	answer, err := act()
	if err != nil {
		return err
	}
	s.tokens[key] = replay{parameters: string(c.body), again: answer}
	return answer(c)
}

// page cuts one page from a listing. Tokens are offsets.
func page[T any](s *Sandbox, items []T, token string, size int) ([]T, string, error) {
	from, err := 0, error(nil)
	if token != "" {
		if from, err = strconv.Atoi(token); err != nil || from < 0 {
			return nil, "", invalid("InvalidPaginationToken", "The token is not valid.")
		}
	}
	if limit := s.behavior.MaxPageSize; limit > 0 && limit < size {
		size = limit
	}
	from = min(from, len(items))
	if from+size < len(items) {
		return items[from : from+size], strconv.Itoa(from + size), nil
	}
	return items[from:], "", nil
}

// jsonAction adapts a handler of a JSON protocol.
func jsonAction[In, Out any](handle func(*Sandbox, *call, In) (Out, error)) func(*Sandbox, *call) error {
	return func(s *Sandbox, c *call) error {
		var in In
		if len(c.body) > 0 {
			if err := json.Unmarshal(c.body, &in); err != nil {
				return invalid("SerializationException", "%v", err)
			}
		}
		out, err := handle(s, c, in)
		if err != nil {
			return err
		}
		return replyJSON(c, out)
	}
}

func replyJSON[T any](c *call, out T) (err error) {
	c.header.Set("Content-Type", "application/json")
	c.reply, err = json.Marshal(out)
	return err
}

func failJSON(c *call, err *apiError) {
	c.header.Set("X-Amzn-Errortype", err.code)
	_ = replyJSON(c, map[string]string{"__type": err.code, "message": err.message})
}

// jsonService is an API that names its action in X-Amz-Target, or else in its path.
func jsonService(actions map[string]func(*Sandbox, *call) error) *service {
	return &service{
		parse: func(c *call) error {
			named := c.request.URL.Path + c.request.Header.Get("X-Amz-Target")
			c.Action = named[strings.LastIndexAny(named, "./")+1:]
			return nil
		},
		actions: actions, fail: failJSON,
		throttled: apiError{http.StatusBadRequest, "ThrottlingException", "Rate exceeded"},
		internal:  apiError{http.StatusInternalServerError, "InternalServerException", "An internal error has occurred."},
		denied:    apiError{http.StatusBadRequest, "AccessDeniedException", "You are not authorized to perform this operation."},
	}
}
