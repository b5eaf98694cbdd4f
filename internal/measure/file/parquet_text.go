package file

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const julianDayOfEpoch = 2_440_588

// parquetText chooses how to write a type's values, so that they read as a CSV's would.
func parquetText(of parquet.Type) func(parquet.Value) string {
	switch logical := cmp.Or(of.LogicalType(), &format.LogicalType{}).Value.(type) {
	case *format.TimestampType:
		return timestampText(logical)
	case *format.DateType:
		return dateText
	case *format.DecimalType:
		return func(v parquet.Value) string { return fmt.Sprintf("%se-%d", unscaled(v), logical.Scale) }
	}
	if converted := of.ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return intervalText
	}
	switch of.Kind() {
	case parquet.Int96:
		return int96Text
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'f', -1, 64) }
	}
	return func(v parquet.Value) string { return strings.TrimSpace(v.String()) }
}

func timestampText(of *format.TimestampType) func(parquet.Value) string {
	perSecond := int64(time.Second / of.Unit.Value.Duration())
	zone := ""
	if of.IsAdjustedToUTC {
		zone = "Z"
	}
	return func(v parquet.Value) string {
		return time.Unix(v.Int64()/perSecond, 0).UTC().Format(time.DateTime) + zone
	}
}

func dateText(v parquet.Value) string {
	return time.Unix(int64(v.Int32())*daySeconds, 0).UTC().Format(time.DateOnly)
}

// intervalText reads months, days and milliseconds. It takes the shortest month, which errs low.
func intervalText(v parquet.Value) string {
	part := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	return fmt.Sprintf("%dh%dms", (part(0)*28+part(1))*24, part(2))
}

// int96Text reads the timestamps of Hive and older Spark.
func int96Text(v parquet.Value) string {
	parts := v.Int96()
	nanoseconds := int64(parts[1])<<32 | int64(parts[0])
	days := int64(parts[2]) - julianDayOfEpoch
	return time.Unix(days*daySeconds, nanoseconds).UTC().Format(time.DateTime) + "Z"
}

// unscaled is a decimal's digits, which are an integer or big-endian bytes in two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(v.Int64())
	}
	digits := v.ByteArray()
	number := new(big.Int).SetBytes(digits)
	negative := len(digits) > 0 && digits[0] >= 0x80
	if negative {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return number
}
