package recorded_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strings"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"
)

// The recordings are replies that a client has parsed. These functions put them back in each protocol's form.

// recordedTime reads a time as Cloud Custodian stores it.
func recordedTime(value any) (time.Time, bool) {
	fields, _ := value.(object)
	if fields["__class__"] != "datetime" {
		return time.Time{}, false
	}
	part := func(name string) int { return int(fields[name].(float64)) }
	day := time.Date(part("year"), time.Month(part("month")), part("day"), 0, 0, 0, 0, time.UTC)
	seconds := 3600*part("hour") + 60*part("minute") + part("second")
	return day.Add(time.Duration(seconds)*time.Second + time.Duration(part("microsecond"))*time.Microsecond), true
}

func asJSON(reply object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(withEpochTimes(reply)) }
}

func withEpochTimes(value any) any {
	if at, isTime := recordedTime(value); isTime {
		return float64(at.UnixMilli()) / 1000
	}
	switch value := value.(type) {
	case object:
		fields := object{}
		for name, field := range value {
			fields[name] = withEpochTimes(field)
		}
		return fields
	case []any:
		items := []any{}
		for _, item := range value {
			items = append(items, withEpochTimes(item))
		}
		return items
	}
	return value
}

func asEC2(reply object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, ec2Element(r.FormValue("Action")+"Response", reply))
	}
}

func ec2Element(name string, value any) string {
	return "<" + name + ">" + ec2Content(value) + "</" + name + ">"
}

func ec2Content(value any) string {
	if at, isTime := recordedTime(value); isTime {
		return at.Format("2006-01-02T15:04:05.000Z")
	}
	var content strings.Builder
	switch value := value.(type) {
	case object:
		for name, field := range value {
			content.WriteString(ec2Element(ec2Name(name, field), field))
		}
	case []any:
		for _, item := range value {
			content.WriteString(ec2Element("item", item))
		}
	default:
		content.WriteString(html.EscapeString(fmt.Sprint(value)))
	}
	return content.String()
}

// ec2Name gives a field's name on the wire, where State is state and the list Tags is tagSet.
func ec2Name(name string, field any) string {
	name = strings.ToLower(name[:1]) + name[1:]
	if _, isList := field.([]any); isList {
		return strings.TrimSuffix(name, "s") + "Set"
	}
	return name
}

func asCBOR(reply object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
		_, _ = w.Write(cbor.Encode(cborValue(reply)))
	}
}

func cborValue(value any) cbor.Value {
	const epochTimeTag = 1
	if at, isTime := recordedTime(value); isTime {
		return &cbor.Tag{ID: epochTimeTag, Value: cbor.Float64(at.Unix())}
	}
	switch value := value.(type) {
	case object:
		fields := cbor.Map{}
		for name, field := range value {
			fields[name] = cborValue(field)
		}
		return fields
	case []any:
		items := cbor.List{}
		for _, item := range value {
			items = append(items, cborValue(item))
		}
		return items
	case float64:
		return cbor.Float64(value)
	}
	return cbor.String(fmt.Sprint(value))
}
