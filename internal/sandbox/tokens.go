package sandbox

const maxTokenLength = 64

// answer writes the reply to a call that has been carried out. It can be given again, and then shows newer state.
type answer func(*call) error

// tokenScope is where a client token counts. It includes the zone, so one token can buy in two zones: the worse case.
type tokenScope struct {
	account, region, action, token string
	zone                           zone
}

// replay is what the sandbox remembers, for ever, of a call that had a client token.
type replay struct {
	parameters string
	answer     answer
}

// idempotent makes an EC2 action that is carried out once for each client token. A repeat gets the same answer.
func idempotent(act func(*Sandbox, *call) (answer, error)) action {
	return func(s *Sandbox, c *call) error {
		token := c.form.Get("ClientToken")
		if len(token) > maxTokenLength {
			return invalid("InvalidClientToken", "A client token has at most %d characters.", maxTokenLength)
		}
		scope := tokenScope{
			account: c.Account, region: c.Region, action: c.Action, token: token,
			zone: c.zone(c.form.Get("AvailabilityZone"), c.form.Get("AvailabilityZoneId")),
		}
		parameters := c.form.Encode()
		earlier, used := s.tokens[scope]
		if used && earlier.parameters != parameters {
			return invalid("IdempotentParameterMismatch", "The client token was used with other parameters.")
		}
		if used {
			return earlier.answer(c)
		}

		reply, err := act(s, c)
		if err != nil {
			return err
		}
		if token != "" {
			s.tokens[scope] = replay{parameters: parameters, answer: reply}
		}
		return reply(c)
	}
}
