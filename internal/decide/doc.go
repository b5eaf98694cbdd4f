// Package decide works out what to commit to. It is pure: it reads no file, server or clock.
//
// Each question is one function, with the name of its data source:
//
//	BreakEven  how busy must a commitment be to pay, and how would one have fared?
//	Backtest   how would each sizing rule and term have fared, knowing only the past?
//	Mix        what does a reserved floor with spot and on-demand above it cost?
//	Ramp       how many instances must be added, and in which months?
//	Options    which products can meet a need, and when must each be ordered?
//
// The JSON names of the arguments and the results are the data source's attributes.
package decide
