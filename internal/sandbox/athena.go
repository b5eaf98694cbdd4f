package sandbox

import (
	"strings"
)

var athenaService = jsonService(map[string]func(*Sandbox, *call) error{
	"StartQueryExecution": jsonAction(startQuery), "GetQueryExecution": jsonAction(onQuery), "StopQueryExecution": jsonAction(onQuery), "GetQueryResults": jsonAction(onQuery),
})

// SQLEngine runs a query, and returns a header and rows. The sandbox has none of its own.
type SQLEngine func(sql string) ([][]string, error)

// UseSQL gives Athena an engine.
func (s *Sandbox) UseSQL(engine SQLEngine) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sql = engine
}

// ManagedWorkgroup is a workgroup whose results Athena manages, so that it cannot reuse them.
const ManagedWorkgroup = "managed"

type execution struct {
	// text is the query as it was sent, and sql has the parameters put in.
	text, sql string
	rows      [][]string
	state     struct{ State, StateChangeReason string }
}

type queryRequest struct {
	QueryString, QueryExecutionID, NextToken, WorkGroup string
	ExecutionParameters                                 []string
	ResultReuseConfiguration                            struct{ ResultReuseByAgeConfiguration struct{ Enabled bool } }
}

type queryRow struct {
	Data []struct {
		VarCharValue string `json:",omitempty"`
	}
}

type queryReply struct {
	ID             string `json:"QueryExecutionId,omitempty"`
	QueryExecution struct {
		Status struct{ State, StateChangeReason string }
	} `json:",omitzero"`
	ResultSet struct{ Rows []queryRow } `json:",omitzero"`
	NextToken string                    `json:",omitempty"`
}

// startQuery puts each parameter in as it is, as Athena does. A ? counts only outside quotes.
func startQuery(s *Sandbox, _ *call, in queryRequest) (queryReply, error) {
	var sql strings.Builder
	quoted, parameters := false, in.ExecutionParameters
	for _, r := range in.QueryString {
		if quoted = quoted != (r == '\''); r == '?' && !quoted && len(parameters) > 0 {
			sql.WriteString(parameters[0])
			parameters = parameters[1:]
		} else {
			sql.WriteRune(r)
		}
	}
	if s.sql == nil || len(parameters) > 0 {
		return queryReply{}, invalid("InvalidRequestException", "The sandbox has no SQL engine, or the query has too many parameters.")
	}
	reuse := in.ResultReuseConfiguration.ResultReuseByAgeConfiguration.Enabled
	if reuse && in.WorkGroup == ManagedWorkgroup {
		return queryReply{}, invalid("InvalidRequestException", "This workgroup cannot reuse results.")
	}
	id, run := s.newID("query"), &execution{text: in.QueryString, sql: sql.String()}
	run.state.State = "QUEUED"
	for _, earlier := range s.executions {
		// AWS does not say that it compares the parameters, so this takes the worse case.
		if reuse && earlier.text == in.QueryString && earlier.state.State == "SUCCEEDED" {
			run = earlier
		}
	}
	s.executions[id] = run
	return queryReply{ID: id}, nil
}

func onQuery(s *Sandbox, c *call, in queryRequest) (reply queryReply, err error) {
	run := s.executions[in.QueryExecutionID]
	switch {
	case run == nil:
		return reply, invalid("InvalidRequestException", "The query was not found.")
	case c.Action == "StopQueryExecution":
		run.state.State = "CANCELLED"
	case c.Action == "GetQueryResults":
		var rows [][]string
		rows, reply.NextToken, err = page(s, run.rows, in.NextToken, 1000)
		reply.ResultSet.Rows = make([]queryRow, len(rows))
		for i, row := range rows {
			for _, cell := range row {
				reply.ResultSet.Rows[i].Data = append(reply.ResultSet.Rows[i].Data, struct {
					VarCharValue string `json:",omitempty"`
				}{cell})
			}
		}
	case run.state.State == "QUEUED":
		run.state.State = "RUNNING"
	case run.state.State == "RUNNING":
		var failure error
		run.state.State = "SUCCEEDED"
		if run.rows, failure = s.sql(run.sql); failure != nil {
			run.state.State, run.state.StateChangeReason = "FAILED", failure.Error()
		}
	}
	reply.QueryExecution.Status = run.state
	return reply, err
}
