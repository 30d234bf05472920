package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"

	"github.com/assent-bpm/assent/flow"
)

const (
	formType     = "multipart/form-data"
	maxFormBytes = flow.MaxAttachmentBytes + 1<<20 // the largest file, and the form around it
)

// nextFile gives the files of a body in turn, of which there is at least one, and then io.EOF itself.
type nextFile func() (flow.Upload, error)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

// readFiles holds all the files of a body in memory.
func (c *call) readFiles(limit int64, most int) (files []flow.Resource, _ error) {
	next, err := c.openFiles(limit, most)
	if err != nil {
		return nil, err
	}
	for {
		file, err := next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(file.Content)
		if err != nil {
			return nil, err
		}
		files = append(files, flow.Resource{Name: file.Name, Content: content})
	}
}

// openFiles begins on a form, or on a file that is the body itself and so has no name.
func (c *call) openFiles(limit int64, most int) (nextFile, error) {
	contentType := c.request.Header.Get("Content-Type")
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if mediaType == formType {
		body, err := c.limited(maxFormBytes)
		return formFiles(multipart.NewReader(body, parameters["boundary"]), limit, most), err
	}
	if mediaType == "application/x-www-form-urlencoded" { // what curl calls anything
		contentType = ""
	}
	body, err := c.limited(limit)
	if err != nil {
		return nil, err
	}
	content, given := bufio.NewReader(fileContent(body, "the body", limit)), false
	if _, err = content.Peek(1); errors.Is(err, io.EOF) {
		err = malformed("the body is empty: send the file, as curl --data-binary @FILE does")
	}
	return func() (flow.Upload, error) {
		if given {
			return flow.Upload{}, io.EOF
		}
		given = true
		return flow.Upload{ContentType: contentType, Content: content}, nil
	}, err
}

func formFiles(form *multipart.Reader, limit int64, most int) nextFile {
	count := 0
	return func() (file flow.Upload, _ error) {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && count == 0:
			return file, malformed("the form has no file")
		case err == io.EOF: // a wrapped one is a form that was cut short
			return file, err
		case err != nil:
			return file, unreadable(err)
		case part.FileName() == "":
			return file, flow.ErrInvalid.Refuse("the part %.80q of the form is not a file: it has no filename", part.FormName()).OnField(part.FormName())
		case count == most:
			return file, flow.ErrLimit.Refuse("the form has too many files: the most is %d", most)
		}
		count++
		content := fileContent(part, fmt.Sprintf("the file %.200q", part.FileName()), limit)
		return flow.Upload{Name: part.FileName(), ContentType: part.Header.Get("Content-Type"), Content: content}, nil
	}
}

// fileContent fails past a limit, and gives its errors as the answers that they call for.
func fileContent(content io.Reader, what string, limit int64) io.Reader {
	var size int64
	return readerFunc(func(into []byte) (int, error) {
		count, err := content.Read(into)
		if size += int64(count); size > limit {
			return count, tooLarge(what, limit)
		}
		if err == io.EOF { // a wrapped one is a form that was cut short
			return count, err
		}
		return count, unreadable(err)
	})
}
