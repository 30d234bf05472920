package nodetype

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// Pair is a name with its text.
type Pair struct{ Name, Value string }

// Request is an HTTP request as a design states it.
type Request struct {
	URL, Method, Body, Result string
	Headers                   []Pair
	Timeout                   time.Duration
}

// RequestField is a field of Flowable's HTTP task, with the key of the request that it came from.
type RequestField struct{ Name, Key, Text string }

// Fields turns the request into those of an HTTP task.
func (r Request) Fields() []RequestField {
	method := "GET"
	if r.Body != "" {
		method = "POST"
	}
	var headers []string
	for _, header := range r.Headers {
		headers = append(headers, header.Name+": "+header.Value)
	}
	statesType := func(header Pair) bool { return strings.EqualFold(header.Name, "Content-Type") }
	if strings.IndexAny(r.Body, "{[") == 0 && !slices.ContainsFunc(r.Headers, statesType) {
		headers = append(headers, "Content-Type: application/json")
	}
	fields := []RequestField{
		{"requestMethod", "method", cmp.Or(strings.ToUpper(r.Method), method)},
		{"requestUrl", "url", r.URL},
		{"requestHeaders", "headers", strings.Join(headers, "\n")},
		{"requestBody", "body", r.Body},
	}
	if r.Timeout != 0 {
		fields = append(fields, RequestField{"requestTimeout", "timeout", strconv.FormatInt(r.Timeout.Milliseconds(), 10)})
	}
	if r.Result != "" {
		fields = append(fields, RequestField{"responseVariableName", "result", r.Result}, RequestField{"saveResponseVariableAsJson", "result", "true"})
	}
	// Flowable's default is to go on after an error status, which would pass a payment that failed.
	fields = append(fields, RequestField{"failStatusCodes", "url", "3XX, 4XX, 5XX"})
	return slices.DeleteFunc(fields, func(f RequestField) bool { return f.Text == "" })
}

// request makes the node an HTTP task, in which a user's text stays text.
func (s *step) request(values flow.Variables) {
	text := func(setting string) string { return strings.TrimSpace(expr.Format(values[setting])) }
	r := Request{
		URL: text("url"), Body: text("body"), Headers: s.pairs("headers", values["headers"]),
		Method: s.fixed("method", values["method"]), Result: s.fixed("result", values["result"]),
	}
	if r.URL == "" {
		s.report("url", flow.ReasonRequired, "it needs the setting url")
	}
	if seconds := s.fixed("timeout", values["timeout"]); seconds != "" {
		whole, err := expr.Int(seconds)
		if r.Timeout = time.Duration(whole) * time.Second; err != nil {
			s.report("timeout", flow.ReasonType, "the setting timeout must be a whole number of seconds")
		}
	}
	s.node.Service = &model.Service{Topic: expr.Constant(model.HTTPTopic), Fields: map[string]*expr.Expression{}}
	for _, field := range r.Fields() {
		s.node.Service.Fields[field.Name] = s.expression(field.Key, field.Text)
	}
}
