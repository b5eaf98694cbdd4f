package file

import (
	"context"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// ReadPoolsIn is ReadPools with so many bytes for the pools' sums.
func (s Spec) ReadPoolsIn(ctx context.Context, within usage.Pool, window usage.Window, bytes int) (usage.Pools, error) {
	return s.readPools(ctx, within, window, bytes)
}
