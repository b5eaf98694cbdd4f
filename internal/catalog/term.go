package catalog

// TermLimits say how long a commitment should bind. GPU prices fall and hardware is replaced, so only a deep discount
// with a right to swap earns the longer term.
type TermLimits struct {
	UsualMonths  int64 `json:"usual_months"`
	EarnedMonths int64 `json:"earned_months"`
	// EarningDiscount is the least share off the on-demand rate that earns EarnedMonths.
	EarningDiscount float64 `json:"earning_discount"`
}

// Term is the rule that a break-even advises by, and that the gate holds a plan to by default.
var Term = TermLimits{UsualMonths: 6, EarnedMonths: 12, EarningDiscount: 0.40}

// MaxMonths is the longest term that a quote earns.
func (l TermLimits) MaxMonths(discount float64, swapRight bool) int64 {
	if swapRight && discount >= l.EarningDiscount {
		return l.EarnedMonths
	}
	return l.UsualMonths
}
