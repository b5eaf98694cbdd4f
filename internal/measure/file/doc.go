// Package file reads usage from exported files, as people save them.
//
//	formats.go        decides what a file is. Start here
//	   │
//	open.go           bytes to text: gzip, UTF-16, limits
//	   │
//	delimited*.go     text to a table: a header, and rows of cells
//	parquet*.go, parsable.go, fixed_width.go, answer*.go
//	   │
//	sheet.go          a table whose columns have their roles. Each known export has a reader that gives them:
//	   │              slurm*.go, nvidia_smi.go, bill*.go, prometheus.go, cloudwatch.go, datadog.go
//	   │              plain.go infers them for any other table: layout.go, amount*.go, labels.go
//	   │
//	sample_rows.go    rows to a usage.Series
//	job_rows.go, bill_rows.go
//
// pools*.go reads all pools at once, by handing each row to a sum of its pool's own.
// bill_spend.go and plain_dollars.go count dollars in place of instances.
//
// Most files are read once. reading.go reads them again when a pass has learnt something that changes what counts.
//
// # What is guessed, and which way each guess errs
//
// A plain table's roles are inferred from the header and the first 5,000 rows. A setting overrides each of them.
//
// These are refused where there is a doubt, with the name of the setting that settles it:
//
//   - The time columns go by their names, and then by being the only column of dates.
//   - The amount is the only numeric column named for the unit, or else the only numeric one. It is refused if its
//     name, its cells or its neighbours say that it is something else.
//   - Day and month are told apart by a day above 12, anywhere in the files.
//   - The decimal separator is that of the first number that can be read in only one way. Until there is one,
//     a point marks decimals, unless semicolons divide the columns.
//
// These err low:
//
//   - Rows of one time add up only if their labels differ. A numeric column is a label only with evidence,
//     and labels that differ only in case are the same.
//   - Series that rise and fall exactly alike are copies, unless a label such as node or team tells them apart.
//   - Rows of another instance type, model of GPU, region or zone are left out, as are totals beside their parts.
//   - Slurm's steps are left out, as are jobs with no start, and jobs with no end that are not running.
//   - A job that starts or ends in an hour that local clocks repeat is given its shortest length.
//   - A bill's repeated line counts once, and an instance for at most an hour in an hour.
//
// These can err high:
//
//   - A lone number with a neutral name is believed.
//   - A column of text is a label, unless its name says that it is a remark or a replica. So two copies of a
//     series that differ in some other text column add up, if they never change or are not exactly alike.
//   - Equal job records with no ID are separate jobs, unless most of the file repeats.
//
// Package usage lists the guesses that follow, about the hours.
package file
