package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/flow"
)

type verifyCommand struct {
	Repair bool `env:"-" help:"Rebuild the rows that differ, and remove those whose instance is gone."`
	engineFlags
}

func (verifyCommand) Help() string {
	return "Every instance's state is compared with its rows in the tables that lists are read from, in all tenants. " +
		"Servers may run meanwhile. The exit status is 1 if a fault is left."
}

func (c verifyCommand) Run(ctx context.Context) (err error) {
	engine, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	found, err := engine.Verify(ctx, c.Repair, printFault)
	if err != nil {
		return err
	}
	fmt.Printf("%d instances, %d faults, %d mended\n", found.Instances, found.Faults, found.Mended)
	if found.Mended < found.Faults {
		return exitFailed
	}
	return nil
}

func printFault(fault flow.Fault) {
	tenant, mended := "", ""
	if fault.Tenant != "" {
		tenant = fmt.Sprintf(" of tenant %q", fault.Tenant)
	}
	if fault.Mended {
		mended = " (mended)"
	}
	fmt.Printf("instance %s%s: %s%s\n", fault.Instance, tenant, fault.Problem, mended)
}
