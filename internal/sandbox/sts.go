package sandbox

import (
	"encoding/xml"
	"net/http"
	"regexp"
	"time"
)

var stsService = service{
	parse: parseSTS,
	actions: map[string]func(*Sandbox, *call) error{
		"GetCallerIdentity": getCallerIdentity, "AssumeRole": assumeRole, "AssumeRoleWithWebIdentity": assumeRole,
	},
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
	}{c.Account, callerARN(c), c.Account})
}

var roleARN = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):role/.+`)

func parseSTS(c *call) error {
	err := parseForm(c)
	role := roleARN.FindStringSubmatch(c.form.Get("RoleArn"))
	if role != nil {
		c.Into = role[1]
	}
	return err
}

// assumeRole lets anyone into the role's account, by handing out that account's key.
func assumeRole(s *Sandbox, c *call) error {
	if c.Into == "" {
		return invalid("ValidationError", "RoleArn is not the ARN of a role.")
	}
	if s.isSuspended(c.Into) {
		return &apiError{http.StatusForbidden, "AccessDenied", deniedMessage}
	}
	session := roleSession{
		XMLName: xml.Name{Local: c.Action + "Result"},
		Key:     c.Into, Secret: RoleSecretKey, Token: RoleSessionToken,
		Expires: stamp(s.realNow().Add(time.Hour)), ARN: c.form.Get("RoleArn"),
	}
	return replyXML(c, struct{ Result roleSession }{session})
}

// The secrets of every assumed role. They are like no other text, so that a log can be searched for them.
const (
	RoleSecretKey    = "sandbox-role-secret-key"
	RoleSessionToken = "sandbox-role-session-token"
)

type roleSession struct {
	XMLName xml.Name
	Key     string `xml:"Credentials>AccessKeyId"`
	Secret  string `xml:"Credentials>SecretAccessKey"`
	Token   string `xml:"Credentials>SessionToken"`
	Expires string `xml:"Credentials>Expiration"`
	ARN     string `xml:"AssumedRoleUser>Arn"`
}
