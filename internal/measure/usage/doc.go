// Package usage turns samples and job records into an hourly series, and finds its floor. It is pure.
//
//	samples ──> SampleSum (or SampleSorter) ──┐
//	jobs ─────> JobSum ───────────────────────┼──> Series ──> FindFloor ──> Floor, History
//	hours that a server summed ──> Hourly ────┘
//
// # Which way each guess errs
//
// A floor that is too high buys capacity that will be idle. One that is too low only gives up a discount.
// So where the data leaves a doubt, the reading that gives the lower floor is taken. These err low:
//
//   - An hour with no data counts as 0.
//   - Where series share their timestamps, a series with no sample at one of them counts as 0 then.
//   - Where they do not, the hour's minimum is the sum of each series' own, as if all dipped at once.
//   - Such a series adds nothing to the minimum of an hour in which it started, stopped or paused.
//   - Of two samples of one series at one time, the lower counts.
//   - A job ID counts once at any instant.
//   - A job that was suspended at some time adds nothing to the minimum of any hour.
//
// These can err high, because the data cannot show otherwise:
//
//   - A dip between two samples is not seen. The Resolution says how much could hide there, and data
//     that is coarser than hourly is refused.
//   - An hour in which every series falls silent together is judged by the samples that it has. A caveat says so.
//   - A series that does not share its timestamps is taken to hold through a pause of up to 2.5 steps.
//   - The first and the last hour are left out when the export cuts through them.
//   - A job with no end runs until the data ends. A caveat says so.
//   - Skipped and excluded hours, which the user asks for, are not counted. Caveats say so.
package usage
