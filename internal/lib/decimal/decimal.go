// Package decimal rounds away the noise of binary fractions, so that ten tenths of a GPU are one GPU.
package decimal

import "math"

// Round keeps six decimals.
func Round(value float64) float64 { return math.Round(value*1e6) / 1e6 }

// Floor rounds down to a whole number, but takes 2.9999999 for 3.
func Floor(value float64) int64 { return int64(math.Floor(Round(value))) }

// Ceil rounds up to a whole number, but takes 3.0000001 for 3.
func Ceil(value float64) int64 { return int64(math.Ceil(Round(value))) }
