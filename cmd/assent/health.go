package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const healthTimeout = 5 * time.Second

type healthCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where the server listens. The default is ${default}."`
}

func (healthCommand) Help() string {
	return "The exit status is 0 if the server and its database answer, and otherwise 1. It is for a container that has no curl."
}

func (c healthCommand) Run(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+c.Listen+"/healthz", nil)
	if err != nil {
		return err
	}
	direct := http.Client{Transport: &http.Transport{}, Timeout: healthTimeout} // through no proxy
	response, err := direct.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // only the status counts
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	fmt.Println("The server is healthy.")
	return nil
}
