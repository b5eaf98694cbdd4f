package sandbox

var savingsPlansService = jsonService(map[string]action{
	"DescribeSavingsPlansOfferingRates": jsonAction(describePlanRates),
})
