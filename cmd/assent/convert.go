package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

type convertCommand struct {
	File string `arg:"" help:"The model."`
}

func (convertCommand) Help() string {
	return "Any readable model is printed, in UTF-8, whether or not it can run. What Assent does not understand is kept, " +
		"and a diagram is added where there is none. The report on an imported model goes to standard error. " +
		"The exit status is 2 if the file is unreadable."
}

func (c convertCommand) Run() error {
	file := sync.OnceValues(assent.File(c.File)) // it may be a pipe
	converted, err := assent.Convert(file)
	if err != nil {
		fmt.Fprintln(os.Stderr, inFile(c.File, problemsOf(err)))
		return exitUnreadable
	}
	problems, _ := assent.Check([]assent.Source{file}) // it has just been read
	for _, problem := range problems {
		if problem.Imported {
			fmt.Fprintln(os.Stderr, inFile(c.File, flow.Problems{problem}))
		}
	}
	_, err = os.Stdout.Write(converted)
	return err
}
