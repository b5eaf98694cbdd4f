package usage

// NewSmallSorter holds few samples, so that it needs several passes.
func NewSmallSorter(mostHeld int) *SampleSorter {
	sorter := NewSampleSorter()
	sorter.mostHeld = mostHeld
	return sorter
}
