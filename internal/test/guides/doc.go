// Package guides runs the manual: every snippet of every page, in order, as it is printed.
//
// Each page gets an empty folder and a sandbox. To run one: go test ./internal/test/guides -run 'Pages/floor$'
// The words after a fence's language say what to do with it.
//
//	sh                      Runs in bash, and must succeed. Variables and cd carry over. Port 4599 becomes a free one.
//	                        A line "capacity sandbox --listen 127.0.0.1:4599 ... &" starts the page's sandbox.
//	                        Without one, an empty sandbox is started. The AWS variables always point at it.
//	sh exit=1               Its last command must exit with that code.
//	text                    Output of the snippet before it. Each line must be there, in order, and "..." stands for
//	                        anything. Spacing, dates, times and IDs may differ.
//	text loose              The same, but all numbers may differ. Use it for figures that move with today's date.
//	json, markdown, ...     With the word "output", the same as text.
//	ANY title="main.tf"     Saved under that name, or with the word "append", added to it. A later command must
//	                        read it: plan, apply or test for Terraform, and any command for the rest.
//	terraform, hcl          With no title, planned alone in a folder of its own, with the page's other files and
//	                        testdata/PAGE/context.tf. context="other.tf" names another, and exit=1 expects an error.
//	yaml                    With no title, checked as the gate's settings.
//	text diagram            A picture, which is not run.
//	ANY tested-by=TestName  Left to the Go test with that name, or with tested-by=CI to .ci/run. This is for what a
//	                        page cannot run, such as make test.
//
// An included example is left to the test that includes_test.go names for its folder. To save it for the page's
// commands too, follow it with a template comment that has a title, as in {{/* title="main.tf" */}}.
//
// testdata/PAGE/setup.sh runs first, unseen by the reader, with CHECKOUT and TESTDATA set. It may start the sandbox.
// testdata/PAGE/check.sh runs last, and must succeed.
//
// Pages are written as of 2026-12-31. In what is run or saved, each date from June 2026 on moves forward with today's.
package guides
