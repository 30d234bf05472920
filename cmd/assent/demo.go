package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/demo"
	"github.com/assent-bpm/assent/server"
)

const demoRequests = `Open %[2]s in a browser, and pick someone to be.

Or use the API. Ann asks for five days of leave, her manager Bob approves, and so does Hana of HR.
Paste this into another terminal:

    KEY=%[1]s
    api() { curl -sS -H "Authorization: Bearer $KEY" "%[2]s/api/v1$@"; }
    todo() { api "/users/$1/todo" | cut -d'"' -f6; }

    api /instances -d '{"process":"leave","by":"ann","businessKey":"L-1","variables":{"days":5,"manager":"bob"}}'
    api /tasks/$(todo bob)/complete -d '{"by":"bob","variables":{"approved":true}}'
    api /tasks/$(todo hana)/complete -d '{"by":"hana","variables":{"approved":true}}'
    api '/instances/find?process=leave&businessKey=L-1'

`

func (c serveCommand) loadDemo(ctx context.Context, settings []assent.Option) error {
	c.LogLevel = max(c.LogLevel, slog.LevelError) // the failures that it acts out are no news
	return demo.Load(ctx, func(ctx context.Context, options ...assent.Option) (*assent.Engine, error) {
		return c.open(ctx, slices.Concat(settings, options)...)
	})
}

// offerDemo prints requests to try.
func offerDemo(ctx context.Context, engine *assent.Engine, address string) error {
	// No secret can be shown twice, so each start has a key of its own.
	if err := engine.Keys.Revoke(ctx, server.DemoKey); err != nil && !errors.Is(err, flow.ErrNotFound) {
		return err
	}
	key, err := engine.Keys.Create(ctx, server.DemoKey)
	if err == nil {
		fmt.Printf(demoRequests, key.Secret, address)
	}
	return err
}
