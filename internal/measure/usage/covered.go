package usage

// CoveredDays are taken to show the Savings Plans that are held. A bill's last two days may be incomplete.
const CoveredDays = 3

// Covered is the most that Savings Plans covered in any hour of the last CoveredDays, at On-Demand prices.
func (h History) Covered() float64 {
	most := 0.0
	for _, hour := range h.Hours[max(0, len(h.Hours)-CoveredDays*24):] {
		most = max(most, hour.Covered)
	}
	return most
}
