package httptask

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/assent-bpm/assent/flow"
)

const (
	defaultTimeout = 30 * time.Second
	longestTimeout = 4 * time.Minute // less than a handler has
)

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// fields are those of one task. The aggregate has evaluated each to text.
type fields flow.Variables

func (f fields) raw(name string) string {
	text, _ := f[name].(string)
	return text
}

func (f fields) text(name string) string { return strings.TrimSpace(f.raw(name)) }

func (f fields) flag(name string) bool { return strings.EqualFold(f.text(name), "true") }

// task is an HTTP task that is ready to send.
type task struct {
	fields
	request                            *http.Request
	prefix                             string
	timeout                            time.Duration
	failed, handled                    statusCodes
	disallowRedirects, ignoreException bool
}

func readTask(work flow.Work) (t task, _ error) {
	f := fields(work.Settings)
	t = task{
		fields: f, prefix: cmp.Or(f.text("resultVariablePrefix"), work.Node),
		disallowRedirects: f.flag("disallowRedirects"), ignoreException: f.flag("ignoreException"),
	}
	var faults [4]error
	t.request, faults[0] = f.newRequest(work.ID)
	t.timeout, faults[1] = f.readTimeout()
	t.failed, faults[2] = f.readCodes("failStatusCodes")
	t.handled, faults[3] = f.readCodes("handleStatusCodes")
	if len(t.failed) == 0 && !f.flag("saveResponseParameters") {
		t.failed = statusCodes{"4XX", "5XX"} // the model cannot see the status, and would take an error page for its answer
	}
	return t, errors.Join(faults[:]...)
}

func (f fields) newRequest(job flow.JobID) (*http.Request, error) {
	method := strings.ToUpper(f.text("requestMethod"))
	if !slices.Contains(methods, method) {
		return nil, fmt.Errorf("the requestMethod is %.40q, and must be one of %s", method, strings.Join(methods, ", "))
	}
	charset := cmp.Or(f.text("requestBodyEncoding"), "utf-8")
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return nil, fmt.Errorf("the requestBodyEncoding %.40q is unknown", charset)
	}
	body, err := encoding.NewEncoder().Bytes([]byte(f.raw("requestBody")))
	if err != nil {
		return nil, fmt.Errorf("the requestBody cannot be written in %s", charset)
	}
	request, err := http.NewRequest(method, f.text("requestUrl"), bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("the requestUrl is not an address: %w", errors.Unwrap(err)) // which leaves the address out
	}
	for line := range strings.Lines(f.raw("requestHeaders")) {
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case strings.TrimSpace(line) == "":
		case !strings.Contains(line, ":") || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return nil, errors.New("each line of the requestHeaders must be like Name: value")
		default:
			request.Header.Add(name, value)
		}
	}
	if len(body) > 0 {
		request.Header.Set("Content-Type", cmp.Or(request.Header.Get("Content-Type"), "text/plain; charset="+charset))
	}
	request.Header.Set("Idempotency-Key", cmp.Or(request.Header.Get("Idempotency-Key"), string(job)))
	return request, nil
}

func (f fields) readTimeout() (time.Duration, error) {
	millis, err := strconv.ParseInt(cmp.Or(f.text("requestTimeout"), "0"), 10, 64)
	if err != nil || millis < 0 || millis > longestTimeout.Milliseconds() {
		return 0, fmt.Errorf("the requestTimeout must be a number of milliseconds, up to %d", longestTimeout.Milliseconds())
	}
	return cmp.Or(time.Duration(millis)*time.Millisecond, defaultTimeout), nil
}

// statusCodes are such as 404 and 5XX.
type statusCodes []string

var codeForm = regexp.MustCompile(`^[1-5](\d\d|XX)$`)

func (f fields) readCodes(name string) (statusCodes, error) {
	codes := strings.Fields(strings.ReplaceAll(strings.ToUpper(f.text(name)), ",", " "))
	for _, code := range codes {
		if !codeForm.MatchString(code) {
			return nil, fmt.Errorf("the %s has %.40q, and must be like 404, 5XX", name, code)
		}
	}
	return codes, nil
}

// has is false for any success, as in Flowable.
func (codes statusCodes) has(status int) bool {
	code := strconv.Itoa(status)
	return status >= http.StatusMultipleChoices && (slices.Contains(codes, code) || slices.Contains(codes, code[:1]+"XX"))
}
