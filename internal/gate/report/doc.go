// Package report renders the gate's result for people and for other tools, one file per format.
package report
