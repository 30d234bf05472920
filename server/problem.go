package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assent-bpm/assent/flow"
)

// The kinds of error that the server adds to the engine's.
const (
	kindUnauthenticated flow.Kind = "unauthenticated"
	kindInternal        flow.Kind = "internal"
)

var statuses = map[flow.Kind]int{
	flow.ErrInvalid:    http.StatusUnprocessableEntity,
	flow.ErrEvaluation: http.StatusUnprocessableEntity,
	flow.ErrLimit:      http.StatusUnprocessableEntity,
	flow.ErrNotFound:   http.StatusNotFound,
	flow.ErrForbidden:  http.StatusForbidden,
	flow.ErrState:      http.StatusConflict,
	flow.ErrDuplicate:  http.StatusConflict,
	flow.ErrRetry:      http.StatusConflict,
}

// problemDetails is every error's answer, after RFC 9457.
type problemDetails struct {
	Title    string            `json:"title"`
	Status   int               `json:"status"`
	Kind     flow.Kind         `json:"kind" enum:"invalid,evaluation,limit,not-found,forbidden,state,duplicate,retry,unauthenticated,internal"`
	Code     flow.Code         `json:"code,omitempty" doc:"Names a refusal that people meet, so that a client can translate it."`
	Params   map[string]string `json:"params,omitempty" doc:"The values that the message of the code mentions."`
	Detail   string            `json:"detail" doc:"What is wrong, for people."`
	Element  string            `json:"element,omitempty" doc:"The step or flow at fault."`
	Field    string            `json:"field,omitempty" doc:"The field, parameter or variable at fault."`
	Fields   map[string]string `json:"fields,omitempty" doc:"Each faulty field of a form, with a reason such as required."`
	Instance flow.InstanceID   `json:"instance,omitempty" doc:"The instance that a duplicate start ran into."`
	Problems flow.Problems     `json:"problems,omitempty" doc:"All that is wrong with the files of a deployment, or with a change of the directory."`

	challenges []string
}

func newProblem(status int, kind flow.Kind, format string, args ...any) *problemDetails {
	return &problemDetails{Title: http.StatusText(status), Status: status, Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) *problemDetails {
	return newProblem(http.StatusBadRequest, flow.ErrInvalid, format, args...)
}

func noRoute(status int, r *http.Request) *problemDetails {
	if status == http.StatusMethodNotAllowed {
		return newProblem(status, flow.ErrInvalid, "%.200q does not take the method %.20s", r.URL.Path, r.Method)
	}
	return newProblem(status, flow.ErrNotFound, "there is nothing at %.200q", r.URL.Path)
}

func (p *problemDetails) Error() string { return p.Detail }

// ContentType is for huma.
func (*problemDetails) ContentType(string) string { return "application/problem+json" }

func (p *problemDetails) write(w http.ResponseWriter) {
	for _, challenge := range p.challenges {
		w.Header().Add("WWW-Authenticate", challenge)
	}
	text, _ := json.Marshal(p) // text and numbers always encode
	send(w, p.Status, p.ContentType(""), append(text, '\n'))
}

// fail answers with an error.
func (c *call) fail(err error) {
	problem := c.problemOf(err)
	problem.write(c.w)
	if problem.Status == http.StatusRequestEntityTooLarge || c.streams {
		c.linger()
	}
}

// problemOf is what the caller is told of an error. What is not a refusal is logged, and never shown.
func (c *call) problemOf(err error) *problemDetails {
	problem, known := errors.AsType[*problemDetails](err)
	if refusal, ok := errors.AsType[*flow.Error](err); ok && statuses[refusal.Kind] != 0 {
		problem, known = newProblem(statuses[refusal.Kind], refusal.Kind, "%s", refusal.Message), true
		problem.Element, problem.Field, problem.Instance, problem.Problems = refusal.Element, refusal.Field, refusal.Instance, refusal.Problems
		problem.Code, problem.Params, problem.Fields = refusal.Code, refusal.Params, refusal.Fields
	}
	if throttled, ok := errors.AsType[*flow.Throttled](err); ok {
		problem = newProblem(http.StatusTooManyRequests, flow.ErrLimit, "%v", err)
		c.w.Header().Set("Retry-After", strconv.Itoa(int(throttled.Wait.Seconds())))
	}
	if !known {
		problem = newProblem(http.StatusInternalServerError, kindInternal, "the request failed, perhaps after it took effect; the server's log says why")
		if c.ctx.Err() == nil { // or else the caller has hung up
			c.logger.ErrorContext(c.ctx, "a request failed", "method", c.request.Method, "path", c.request.URL.Path, "error", err)
		}
	}
	return problem
}

// parameterProblem gives huma's refusal of a parameter the shape of every other.
func parameterProblem(_ huma.Context, _ string, answer any) (any, error) {
	refusal, ok := answer.(*huma.ErrorModel)
	if !ok || len(refusal.Errors) == 0 {
		return answer, nil
	}
	_, name, _ := strings.Cut(refusal.Errors[0].Location, ".")
	problem := newProblem(refusal.Status, flow.ErrInvalid, "the parameter %.80q: %.200s", name, refusal.Errors[0].Message)
	problem.Field = name
	return problem, nil
}
