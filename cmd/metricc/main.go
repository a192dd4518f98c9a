// Command metricc turns raw performance counts into metrics.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.com/metricc.git/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
