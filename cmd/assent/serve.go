package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/demo"
	"github.com/assent-bpm/assent/server"
)

const (
	adminKeyName = "admin"
	// shortestSafeKey is the length below which a chosen key draws a warning.
	shortestSafeKey = 16
	shutdownGrace   = 15 * time.Second
)

type serveCommand struct {
	Listen   string            `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen. The default, ${default}, is reached from this machine only."`
	Demo     bool              `help:"Load a small company with its processes and requests, and print requests to try."`
	AdminKey string            `placeholder:"KEY" help:"Set the API key named admin. Prefer the variable, since other users can read a command line."`
	History  flow.HistoryLevel `default:"audit" enum:"none,activity,audit,full" placeholder:"LEVEL" help:"How much history is kept: none, activity, audit (the default) or full."`
	Zone     string            `default:"UTC" placeholder:"ZONE" help:"The time zone of timers and due dates that state none, such as Asia/Shanghai. The default is UTC."`

	HostHeader []string `sep:"\n" placeholder:"'ORIGIN NAME: VALUE'" help:"A header for HTTP tasks that call an allowed origin, such as 'https://erp.example.com Authorization: Bearer TOKEN'. Prefer the variable, with one a line."`
	signInFlags
	callbackFlags
	hostFlags
	operatorFlags
	engineFlags
}

func (serveCommand) Help() string {
	return "A service needs an API key, and a person signs in. On a database that has no key, one is made and shown once. " +
		"If it is lost, start with ASSENT_ADMIN_KEY set to a new one. " +
		"On SIGINT or SIGTERM, requests and jobs that are running may finish before the server exits."
}

func (c serveCommand) Run(ctx context.Context) (err error) {
	zone, err := calendar.Zone(c.Zone)
	if err != nil {
		return err
	}
	options, err := c.serverOptions()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	operator, err := c.operator(ctx, c.logger())
	if err != nil {
		return err
	}
	defer operator.close()
	settings := []assent.Option{assent.WithHistory(c.History), assent.WithZone(zone), assent.WithHTTPHosts(c.AllowHost...), assent.WithHTTPHeaders(c.HostHeader...)}
	if c.Demo {
		if err := c.loadDemo(ctx, settings); err != nil {
			return fmt.Errorf("loading the demo: %w", err)
		}
		settings = append(settings, assent.WithHandler(demo.OrderTopic, demo.PlaceOrder),
			assent.WithEventHandler(demo.LedgerHandler, demo.Accept), assent.WithEventHandler(demo.ArchiveHandler, demo.Accept))
	}
	transports, closeTransports, err := c.transports()
	if err != nil {
		return err
	}
	defer closeTransports()
	address := linkTo(listener.Addr())
	settings = append(append(settings, transports...), assent.WithPublicURL(cmp.Or(c.PublicURL, address)))
	engine, err := c.open(ctx, operator.options(settings...)...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	if err := c.provideKey(ctx, engine.Keys); err != nil {
		return fmt.Errorf("setting the admin key: %w", err)
	}
	if c.Demo {
		options = append(options, server.WithDemo(listener.Addr()))
		if err := offerDemo(ctx, engine, address); err != nil {
			return fmt.Errorf("making the demo's key: %w", err)
		}
	} else if err := offerSetup(ctx, engine.Accounts, cmp.Or(c.PublicURL, address)); err != nil {
		return fmt.Errorf("making a setup code: %w", err)
	}
	handler, err := operator.attend(engine, server.New(engine, append(options, server.WithLogger(c.logger()))...))
	if err != nil {
		return err
	}
	fmt.Printf("Assent is listening on http://%s\n", listener.Addr())
	return serve(ctx, listener, handler, c.logger())
}

// linkTo is where a browser finds a listener. The address that stands for every interface leads to none.
func linkTo(listening net.Addr) string {
	if tcp, ok := listening.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", tcp.Port)
	}
	return "http://" + listening.String()
}

// provideKey makes sure that someone can use the server.
func (c serveCommand) provideKey(ctx context.Context, keys assent.Keys) error {
	if c.AdminKey != "" {
		if len(c.AdminKey) < shortestSafeKey {
			c.logger().Warn("the admin key is short enough to guess", "advised length", shortestSafeKey)
		}
		_, err := keys.Set(ctx, adminKeyName, c.AdminKey)
		return err
	}
	existing, err := keys.List(ctx, flow.Paging{Limit: 1})
	if err != nil || len(existing.Items) > 0 {
		return err
	}
	key, err := keys.Create(ctx, adminKeyName)
	switch {
	case errors.Is(err, flow.ErrDuplicate): // a server that started with this one has shown it
		return nil
	case err == nil:
		fmt.Printf("This is the admin key. Keep it, because it is not shown again:\n\n    %s\n\n", key.Secret)
	}
	return err
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	web := &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       5 * time.Minute, // the largest attachment, on a slow line
		WriteTimeout:      10 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	logger.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		logger.Warn("some requests did not finish in time", "error", err)
	}
	return web.Close()
}
