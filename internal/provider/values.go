package provider

import (
	"encoding/json"
	"maps"
	"math/big"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// attributes returns a copy of an object's attributes. A null object has none.
func attributes(object tftypes.Value) map[string]tftypes.Value {
	all := map[string]tftypes.Value{}
	// The framework hands over only objects of the schema's type.
	_ = object.As(&all)
	return maps.Clone(all)
}

// keepPlanned takes from what was observed only what the plan left unknown, as Terraform requires of an apply.
func keepPlanned(planned, observed tftypes.Value) tftypes.Value {
	switch {
	case planned.IsFullyKnown():
		return planned
	case planned.IsKnown() && (planned.Type().Is(tftypes.Object{}) || planned.Type().Is(tftypes.Map{})):
		all, seen := attributes(planned), attributes(observed)
		for name, value := range all {
			all[name] = keepPlanned(value, seen[name])
		}
		return tftypes.NewValue(planned.Type(), all)
	case observed.Type() != nil && observed.IsFullyKnown():
		return observed
	}
	return tftypes.NewValue(planned.Type(), nil)
}

// jsonValue marshals a value that is fully known.
type jsonValue struct{ tftypes.Value }

func (v jsonValue) MarshalJSON() ([]byte, error) {
	var (
		text   string
		flag   bool
		number big.Float
		list   []tftypes.Value
	)
	switch {
	case v.IsNull():
		return []byte("null"), nil
	case v.As(&text) == nil:
		return json.Marshal(text)
	case v.As(&flag) == nil:
		return json.Marshal(flag)
	case v.As(&number) == nil:
		value, _ := number.Float64()
		return json.Marshal(value)
	case v.As(&list) == nil:
		items := make([]jsonValue, len(list))
		for i, item := range list {
			items[i] = jsonValue{item}
		}
		return json.Marshal(items)
	}
	fields := map[string]jsonValue{}
	for name, field := range attributes(v.Value) {
		fields[name] = jsonValue{field}
	}
	return json.Marshal(fields)
}

func optionalString(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

func intValue(number int) types.Int64 { return types.Int64Value(int64(number)) }

// intOf is 0 for a value that is null or unknown.
func intOf(value types.Int64) int { return int(value.ValueInt64()) }

// timeOf is zero for a value that is null or unknown. The attribute's type has validated it.
func timeOf(value timetypes.RFC3339) time.Time {
	at, _ := time.Parse(time.RFC3339, value.ValueString())
	return at
}

func timeValue(at time.Time) timetypes.RFC3339 {
	if at.IsZero() {
		return timetypes.NewRFC3339Null()
	}
	return timetypes.NewRFC3339TimeValue(at.UTC())
}

// observedTime keeps the user's spelling of an instant.
func observedTime(at time.Time, before timetypes.RFC3339) timetypes.RFC3339 {
	if !at.IsZero() && reservation.SameTime(at, timeOf(before)) {
		return before
	}
	return timeValue(at)
}

func stringSet[Text ~string](texts []Text) types.Set {
	elements := make([]attr.Value, len(texts))
	for i, text := range texts {
		elements[i] = types.StringValue(string(text))
	}
	return types.SetValueMust(types.StringType, elements)
}

func stringMapValue(plain map[string]string) types.Map {
	elements := map[string]attr.Value{}
	for key, text := range plain {
		elements[key] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, elements)
}

// textsOf returns the known elements of a set of strings.
func textsOf[Text ~string](set types.Set) []Text {
	var texts []Text
	for _, element := range set.Elements() {
		if text, ok := element.(types.String); ok && !text.IsUnknown() {
			texts = append(texts, Text(text.ValueString()))
		}
	}
	return texts
}
