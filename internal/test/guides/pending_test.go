package guides_test

// pending are the pages whose snippets are not marked yet.
var pending = []string{
	"adopt",

	"audit",

	"development",

	"fleet",

	"gate",

	"inventory",

	"inventory-formats",

	"many-plans",

	"moving",

	"policies",

	"pull-requests",

	"README",

	"report",

	"sandbox",

	"settings",

	"sharing",

	"testing",

	"trust",
}
