package server

import (
	"io"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/room"
)

const maxFormFiles = 1000

// fileBody is a body that is a file itself, or a form that has files.
type fileBody interface{ read(*call) error }

// modelFiles are the files of a deployment.
type modelFiles []flow.Resource

func (m *modelFiles) read(c *call) (err error) {
	*m, err = c.readModels(maxFormFiles)
	return err
}

// oneModel is a body of exactly one model.
type oneModel modelFiles

func (m *oneModel) read(c *call) (err error) {
	*m, err = c.readModels(1)
	return err
}

func (c *call) readModels(most int) ([]flow.Resource, error) {
	files, err := c.readFiles(flow.MaxModelBytes, most)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, file := range files {
		size += len(file.Content)
	}
	return files, room.Await(c.ctx, size)
}

func (m oneModel) source(unnamed modelName) assent.Source { return modelFiles(m).sources(unnamed)[0] }

type modelName struct {
	Name string `query:"name" default:"process.bpmn" doc:"The name of a file that is the body itself."`
}

func (m modelFiles) sources(unnamed modelName) []assent.Source {
	sources := make([]assent.Source, len(m))
	for i, file := range m {
		if file.Name == "" {
			file.Name = unnamed.Name
		}
		sources[i] = assent.Bytes(file.Name, file.Content)
	}
	return sources
}

// attachedFile is a file to attach, which the engine reads as it arrives.
type attachedFile flow.Upload

func (a *attachedFile) read(c *call) error {
	next, err := c.openFiles(flow.MaxAttachmentBytes, 1)
	if err != nil {
		return err
	}
	file, err := next()
	if err != nil {
		return err
	}
	// The file has not ended until the body has, so a form that goes wrong after it attaches nothing.
	file.Content = io.MultiReader(file.Content, readerFunc(func([]byte) (int, error) {
		_, err := next()
		return 0, err
	}))
	*a, c.streams = attachedFile(file), true
	return nil
}

// attaching holds the parameters of an upload to an instance or a task.
type attaching[ID ~string] struct {
	ID   ID     `path:"id"`
	Name string `query:"name" doc:"The name of the file. A form has one already."`
	By   string `query:"by"`
}

func (p attaching[ID]) upload(file attachedFile) flow.Upload {
	if file.By = p.By; p.Name != "" {
		file.Name = p.Name
	}
	return flow.Upload(file)
}
