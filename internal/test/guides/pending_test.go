package guides_test

// pending are the pages whose snippets are not marked yet.
var pending = []string{
	"adopt",

	"advice",

	"all-pools",

	"audit",

	"development",

	"files",

	"fleet",

	"floor",

	"gate",

	"inventory",

	"inventory-formats",

	"ladder",

	"many-plans",

	"moving",

	"policies",

	"pull-requests",

	"README",

	"report",

	"sandbox",

	"settings",

	"sharing",

	"sizing",

	"sources",

	"testing",

	"trust",
}
