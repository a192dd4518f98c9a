// Command metricc turns raw performance counts into metrics.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"example.com/metricc.git/internal/cli"
)

func main() {
	tuneCollector()
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // it lasts as long as the process
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// tuneCollector spares a short run its one collection, and keeps the heap from doubling on input near the limits.
func tuneCollector() {
	usual := debug.SetGCPercent(200)
	time.AfterFunc(50*time.Millisecond, func() { debug.SetGCPercent(usual) })
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1400 << 20)
	}
}
