package encoder

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// keeperVariable turns any binary that links this package into a keeper.
const keeperVariable = "GOSHAWK_ENCODER_KEEPER"

func init() { //nolint:gochecknoinits // a keeper must take over before any main, that of a test binary too
	if os.Getenv(keeperVariable) != "" {
		if err := keep(os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(0)
	}
}

// keep runs a program until the keeper's input ends. Every system closes that
// pipe when Goshawk ends, however it ends, so the program is never left behind.
func keep(command []string) error {
	if err := os.Unsetenv(keeperVariable); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // a failure is an end too
		stop()
	}()
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.Stderr = os.Stderr
	bindToKeeper(program)
	return program.Run()
}
