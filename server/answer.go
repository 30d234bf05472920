package server

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"

	"github.com/assent-bpm/assent/flow"
)

const (
	jsonType  = "application/json"
	bytesType = "application/octet-stream"
	xmlType   = "application/xml"
)

// download is an answer that is a file.
type download struct {
	name, contentType string
	content           []byte
}

// openFile is a download that is sent as it is read.
type openFile struct {
	flow.Attachment
	content io.Reader
}

// answer sends what an operation returned.
func (c *call) answer(status int, answer any, err error) {
	if err != nil {
		c.fail(err)
		return
	}
	switch answer := answer.(type) {
	case none:
		c.w.WriteHeader(http.StatusNoContent)
	case download:
		answer.write(c.w)
	case openFile:
		answer.write(c)
	case spreadsheet:
		answer.write(c)
	default:
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(answer); err != nil {
			c.fail(err)
			return
		}
		send(c.w, status, jsonType, text.Bytes())
	}
}

func (d download) write(w http.ResponseWriter) {
	offerFile(w, d.name, d.contentType, len(d.content))
	_, _ = w.Write(d.content) // a caller who has gone cannot be told
}

// write states the length first, which is how a caller can tell a file that broke off.
func (f openFile) write(c *call) {
	offerFile(c.w, f.Name, f.ContentType, f.Size)
	if _, err := io.Copy(c.w, f.content); err != nil && c.ctx.Err() == nil {
		c.logger.WarnContext(c.ctx, "a download was cut short", "attachment", f.ID, "error", err)
	}
}

func offerFile(w http.ResponseWriter, name, claimedType string, size int) {
	contentType := bytesType
	if mediaType, parameters, err := mime.ParseMediaType(claimedType); err == nil {
		contentType = mime.FormatMediaType(mediaType, parameters)
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	sendHeader(w, http.StatusOK, contentType, size)
}

func sendHeader(w http.ResponseWriter, status int, contentType string, size int) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(size))
	w.WriteHeader(status)
}

func send(w http.ResponseWriter, status int, contentType string, content []byte) {
	sendHeader(w, status, contentType, len(content))
	_, _ = w.Write(content) //nolint:gosec // the headers above keep it from running; a caller who has gone cannot be told
}

// whole gives a list that is never paged the shape of every other.
func whole[T any](items []T, err error) (flow.Page[T], error) { return flow.Page[T]{Items: items}, err }
