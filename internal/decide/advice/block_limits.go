package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// blockFamilies are those that the EC2 User Guide lists blocks for. AWS adds to them, so another is only doubted.
var blockFamilies = []string{"p4d", "p4de", "p5", "p5e", "p5en", "p6-b200", "p6-b300", "p6e-gb200", "trn1", "trn2"}

func (n need) familyHasBlocks() bool {
	family, _, _ := strings.Cut(n.Pool.InstanceType, ".")
	return slices.Contains(blockFamilies, family)
}

func (n need) blockObstacles() []string {
	if n.Pool.InstanceType == "" {
		return []string{needsType}
	}
	reason := n.Reason
	if n.IsSingleTenant() {
		reason = decide.ReasonSingleTenant
	}
	whyNot := decide.BlockObstacles(n.Pool.InstanceType, n.count, reason)
	if len(whyNot) > 0 {
		return whyNot
	}
	if n.count > n.roomInBlocks() {
		whyNot = append(whyNot, fmt.Sprintf("Blocks hold at most %d instances in all, and yours already hold %d.",
			catalog.Block.MaxTotalInstances, n.mostHeldAs(HeldAsBlock)))
	}
	if IsZoneID(n.Pool.Zone) {
		whyNot = append(whyNot,
			fmt.Sprintf("Blocks are offered and ordered by a zone's name: give that in place of %s.", n.Pool.Zone))
	}
	return whyNot
}

// roomInBlocks is how many more instances AWS's limit on all blocks together allows.
func (n need) roomInBlocks() int {
	return max(0, catalog.Block.MaxTotalInstances-n.mostHeldAs(HeldAsBlock))
}

// mostHeldAs is the most instances of a kind that are held at once during the first block, of any type in any zone.
func (n need) mostHeldAs(kind string) int {
	var holdings []Holding
	seen := map[string]bool{}
	for _, holding := range n.Held {
		if holding.Kind == kind && !seen[holding.ID] {
			seen[holding.ID] = holding.ID != ""
			holdings = append(holdings, holding)
		}
	}
	firstBlock := lasting(n.firstBlockStart(), decide.BlockLengths(n.Days)[0])
	most := 0.0
	for _, level := range levelsOf(holdings, firstBlock, func(string) float64 { return 1 }) {
		most = max(most, level.held)
	}
	return int(most)
}

// blockLeftOut says why there is no block for a type that has them, and what one would save if it were asked for.
func (n need) blockLeftOut(result Result) []string {
	block := result.option(Block)
	if result.Wait || block.Feasible || !n.familyHasBlocks() || n.IsSingleTenant() {
		return nil
	}
	sentence := "A Capacity Block is left out. " + strings.Join(block.WhyNot, " ")
	possible := n
	possible.count = min(n.count, n.roomInBlocks())
	isFewer := possible.count < n.count
	if possible.count == 0 || (!isFewer && !IsZoneID(n.Pool.Zone)) {
		return []string{sentence}
	}
	possible.Pool.Zone = ""
	possible.Prices.Offers = nil
	change, rest := "With the zone's name", ""
	if isFewer {
		change = fmt.Sprintf("With %s %d", n.argument("instance_count"), possible.count)
		rest = fmt.Sprintf(", and leave %s on demand and not held", words.Count(n.count-possible.count, "instance"))
	}
	total, chosenTotal := possible.price(possible.blocks()).TotalCost, result.Chosen().TotalCost
	switch {
	case total == nil || chosenTotal == nil:
		sentence += fmt.Sprintf(" %s, blocks can be priced, and may cost far less.", change)
	case *chosenTotal-*total >= 1:
		sentence += fmt.Sprintf(" %s, blocks would save %s against this order%s.",
			change, words.Dollars(*chosenTotal-*total), rest)
	}
	return []string{sentence}
}

// askAgainForBlocks is empty unless a block has no price only because its offers are not out yet.
func (n need) askAgainForBlocks(result Result) string {
	block := result.option(Block)
	awaitsOffers := block.Feasible && block.InstanceRate == nil && !n.blocksOnSale()
	if !awaitsOffers || !n.familyHasBlocks() {
		return ""
	}
	opens := n.firstBlockStart().AddDate(0, 0, -catalog.Block.MaxLeadDays)
	return fmt.Sprintf(" Before you order, ask again from %s at %s UTC: AWS then offers Capacity Blocks for this "+
		"start, which may cost far less.", date(opens), opens.Format("15:04"))
}

func (n need) blockCaveats(result Result) []string {
	block := result.option(Block)
	var caveats []string
	isPricedByRate := block.InstanceRate != nil && n.Prices.Offers == nil
	if isPricedByRate && !n.familyHasBlocks() {
		caveats = append(caveats, fmt.Sprintf("AWS may sell no Capacity Block for %s: it lists them for %s. "+
			"Find an offer before you count on this rate.", n.Pool.InstanceType, strings.Join(blockFamilies, ", ")))
	}
	mayBeBlocks := n.mostHeldAs("")
	if block.Recommended && n.count+mayBeBlocks > n.roomInBlocks() {
		caveats = append(caveats, fmt.Sprintf("Blocks hold at most %d instances in all. "+
			"If the %d that are held are in blocks, AWS will refuse some of this order.",
			catalog.Block.MaxTotalInstances, mayBeBlocks))
	}
	return caveats
}
