// Package httptask sends the requests of HTTP tasks, with Flowable's fields and result variables.
package httptask

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/hosts"
)

const mostRedirects = 10

// Sender calls the hosts that the operator allowed.
type Sender struct {
	Allowed hosts.List
	Headers hosts.Headers
}

// hopeless is a failure that another attempt would only repeat.
func hopeless(format string, args ...any) error {
	return &flow.IncidentError{Message: fmt.Sprintf(format, args...)}
}

// Handle is the [flow.Handler] of HTTP tasks.
func (s Sender) Handle(ctx context.Context, work flow.Work) (flow.Variables, error) {
	t, err := readTask(work)
	if err != nil {
		return nil, hopeless("%v", err)
	}
	results := t.requestVariables()
	err = s.send(ctx, t, results)
	if thrown, ok := errors.AsType[*flow.BPMNError](err); ok {
		thrown.Variables = results
		return nil, thrown
	}
	// A model cannot ignore that a host is forbidden, nor that the engine is shutting down.
	if err != nil && t.ignoreException && !errors.As(err, new(forbidden)) && ctx.Err() == nil {
		results[t.prefix+"ErrorMessage"], err = err.Error(), nil
	}
	return results, err
}

// forbidden is the incident of a host that is not allowed.
type forbidden struct{ error }

func (f forbidden) Unwrap() error { return &flow.IncidentError{Message: f.Error()} }

func (s Sender) send(ctx context.Context, t task, results flow.Variables) error {
	if err := s.Allowed.Check(t.request.URL); err != nil {
		return forbidden{err}
	}
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	client := http.Client{
		Transport:     s.Headers,
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error { return s.follow(t, next, len(earlier)) },
	}
	response, err := client.Do(t.request.WithContext(ctx))
	if err != nil {
		return t.explain(err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, err := io.ReadAll(io.LimitReader(response.Body, flow.MaxResponseBytes+1))
	if err != nil {
		return t.explain(err)
	}
	unreadable := t.saveResponse(results, response, body)
	switch status := response.StatusCode; {
	case t.handled.has(status):
		return &flow.BPMNError{Code: "HTTP" + strconv.Itoa(status)}
	case t.failed.has(status):
		return fmt.Errorf("HTTP%d: %s answered %s", status, t.request.URL.Host, response.Status)
	}
	return unreadable
}

func (s Sender) follow(t task, next *http.Request, count int) error {
	if t.disallowRedirects {
		return http.ErrUseLastResponse
	}
	if count > mostRedirects {
		return hopeless("it was redirected more than %d times", mostRedirects)
	}
	if err := s.Allowed.Check(next.URL); err != nil {
		return forbidden{fmt.Errorf("it was redirected, and %w", err)}
	}
	next.Header.Del("Referer") // it would repeat the query
	return nil
}

// explain names the host and not the whole address, which may hold a secret.
func (t task) explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s did not answer within %v", t.request.URL.Host, t.timeout)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("calling %s: %w", t.request.URL.Host, err)
}
