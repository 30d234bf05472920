package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/room"
)

const (
	// maxJSONBytes leaves room for a client that escapes every letter outside ASCII.
	maxJSONBytes = 2 * flow.MaxVariableBytes
	// maxPublicJSONBytes is all that is read from someone who has not signed in.
	maxPublicJSONBytes = 1 << 20
)

func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

// read fills in the body of an operation.
func (c *call) read(body any) error {
	if !isText(c.request.URL.Path) {
		return malformed("the path must be UTF-8 with no NUL character")
	}
	if files, ok := body.(fileBody); ok {
		return files.read(c)
	}
	return c.readJSON(body, (*json.Decoder).DisallowUnknownFields)
}

// readJSON reads JSON whatever the Content-Type says, because curl -d calls everything a form. An empty body sets nothing.
func (c *call) readJSON(into any, options ...func(*json.Decoder)) error {
	text, err := c.readAll(c.jsonLimit)
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		return malformed("the body is not UTF-8")
	}
	if err := checkDensity(text); err != nil {
		return err
	}
	if err := room.Await(c.ctx, len(text)); err != nil { // it has arrived by now, so a slow sender holds nobody up
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF"))))
	decoder.UseNumber()
	for _, option := range options {
		option(decoder)
	}
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return jsonProblem(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return malformed("the body goes on after its JSON has ended")
	}
	return nil
}

// jsonProblem says what encoding/json found, in the terms of the API and not of Go.
func jsonProblem(err error) error {
	if quoted, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		name, _ := strconv.Unquote(quoted)
		return flow.ErrInvalid.Refuse("there is no field %.80q", name).OnField(name)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return malformed("the body must be a JSON object")
		}
		name := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return flow.ErrInvalid.Refuse("the field %q must be %s", name, jsonKinds[mismatch.Type.Kind()]).OnField(name)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return flow.ErrInvalid.Refuse("%.80q is not a time: write one like 2026-01-05T09:00:00Z", wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformed("the body is not JSON: %v, at byte %d", err, syntax.Offset)
	}
	return malformed("the body is unreadable: %v", err)
}

var jsonKinds = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "a whole number",
	reflect.Slice: "a list", reflect.Map: "an object", reflect.Struct: "an object",
}

// limited is the body, which fails past a limit. One that declares more is not read at all.
func (c *call) limited(limit int64) (io.Reader, error) {
	if c.request.ContentLength > limit {
		return nil, tooLarge("the body", limit)
	}
	return http.MaxBytesReader(nil, c.request.Body, limit), nil
}

func (c *call) readAll(limit int64) ([]byte, error) {
	body, err := c.limited(limit)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(body)
	return content, unreadable(err)
}

func unreadable(err error) error {
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge("the body", excess.Limit)
	}
	if err != nil {
		return malformed("the body is unreadable: %v", err)
	}
	return nil
}

func tooLarge(what string, limit int64) error {
	return newProblem(http.StatusRequestEntityTooLarge, flow.ErrLimit, "%s is larger than %d MB", what, limit>>20)
}

// linger drops the rest of a body that has been refused, for a while. Many clients
// read no answer until they have sent everything, and would see only a broken connection.
func (c *call) linger() {
	connection := http.NewResponseController(c.w)
	if connection.EnableFullDuplex() == nil && connection.SetReadDeadline(time.Now().Add(5*time.Second)) == nil && connection.Flush() == nil {
		_, _ = io.Copy(io.Discard, c.request.Body) // the answer has gone, so nothing more can fail
	}
}
