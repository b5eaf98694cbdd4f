package sandbox

import (
	"net/http"
	"regexp"
	"time"
)

var stsService = service{
	parse:   parseForm,
	actions: map[string]func(*Sandbox, *call) error{"GetCallerIdentity": getCallerIdentity, "AssumeRole": assumeRole},
	fail: func(c *call, err *apiError) {
		_ = encodeXML(c, "ErrorResponse", struct {
			Code    string `xml:"Error>Code"`
			Message string `xml:"Error>Message"`
		}{err.code, err.message})
	},
	throttled: apiError{http.StatusBadRequest, "Throttling", "Rate exceeded"},
	internal:  apiError{http.StatusInternalServerError, "InternalFailure", "An internal error has occurred."},
	denied:    apiError{http.StatusForbidden, "AccessDenied", "You are not authorized to perform this operation."},
}

func getCallerIdentity(_ *Sandbox, c *call) error {
	return replyXML(c, struct {
		Account string `xml:"GetCallerIdentityResult>Account"`
		ARN     string `xml:"GetCallerIdentityResult>Arn"`
		UserID  string `xml:"GetCallerIdentityResult>UserId"`
	}{c.Account, "arn:aws:iam::" + c.Account + ":user/sandbox", c.Account})
}

var roleARN = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):role/.+`)

// assumeRole lets anyone into the role's account, by handing out that account's key.
func assumeRole(s *Sandbox, c *call) error {
	role := roleARN.FindStringSubmatch(c.form.Get("RoleArn"))
	if role == nil {
		return invalid("ValidationError", "RoleArn is not the ARN of a role.")
	}
	return replyXML(c, struct {
		Key     string `xml:"AssumeRoleResult>Credentials>AccessKeyId"`
		Secret  string `xml:"AssumeRoleResult>Credentials>SecretAccessKey"`
		Token   string `xml:"AssumeRoleResult>Credentials>SessionToken"`
		Expires string `xml:"AssumeRoleResult>Credentials>Expiration"`
		ARN     string `xml:"AssumeRoleResult>AssumedRoleUser>Arn"`
	}{role[1], "sandbox", "sandbox", stamp(s.realNow().Add(time.Hour)), role[0]})
}
