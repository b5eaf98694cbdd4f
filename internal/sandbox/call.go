package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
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
	// Into is the account of the role that an AssumeRole asks for.
	Into string `json:"into,omitempty"`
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

const (
	internalMessage = "An internal error has occurred."
	deniedMessage   = "You are not authorized to perform this operation."
)

type apiError struct {
	status        int
	code, message string
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

func invalid(code, format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func badValue(format string, args ...any) *apiError {
	return invalid("InvalidParameterValue", format, args...)
}

func badCombination(message string) *apiError {
	return invalid("InvalidParameterCombination", "%s", message)
}

func asAPIError(err error) *apiError {
	if failure, ok := errors.AsType[*apiError](err); ok {
		return failure
	}
	return badValue("%v", err)
}

// owns is whether a reservation is the caller's, and in the call's region.
func (c *call) owns(r *reservation) bool { return r.owner == c.Account && r.region == c.Region }

// arnOf names a resource in the partition of its region.
func arnOf(service, region, account, resource string) string {
	partition := "aws"
	switch {
	case strings.HasPrefix(region, "us-gov-"):
		partition = "aws-us-gov"
	case strings.HasPrefix(region, "cn-"):
		partition = "aws-cn"
	}
	return "arn:" + partition + ":" + service + ":" + region + ":" + account + ":" + resource
}

// allows is whether a listing that was asked for some names shows this one. Asking for none shows all.
func allows[T comparable](asked []T, name T) bool {
	return len(asked) == 0 || slices.Contains(asked, name)
}

// page cuts one page from a listing. Tokens are offsets.
func page[T any](s *Sandbox, items []T, token string, size int) ([]T, string, error) {
	from, err := strconv.Atoi(cmp.Or(token, "0"))
	if err != nil || from < 0 {
		return nil, "", invalid("InvalidPaginationToken", "The token is not valid.")
	}
	if s.behavior.MaxPageSize > 0 {
		size = min(size, s.behavior.MaxPageSize)
	}
	from = min(from, len(items))
	if from+size < len(items) {
		return items[from : from+size], strconv.Itoa(from + size), nil
	}
	return items[from:], "", nil
}

// jsonAction adapts a handler of a JSON protocol.
func jsonAction[In, Out any](handle func(*Sandbox, *call, In) (Out, error)) action {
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
func jsonService(actions map[string]action) *service {
	return &service{
		parse: func(c *call) error {
			named := c.request.URL.Path + c.request.Header.Get("X-Amz-Target")
			c.Action = named[strings.LastIndexAny(named, "./")+1:]
			return nil
		},
		actions: actions, fail: failJSON,
		throttled: apiError{http.StatusBadRequest, "ThrottlingException", "Rate exceeded"},
		internal:  apiError{http.StatusInternalServerError, "InternalServerException", internalMessage},
		denied:    apiError{http.StatusBadRequest, "AccessDeniedException", deniedMessage},
	}
}
