package guides_test

// pending are the pages whose snippets are not marked yet.
var pending = []string{
	"development",
}
