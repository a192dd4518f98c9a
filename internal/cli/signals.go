package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Main is Run with the arguments and streams of the process, until a signal ends it.
func Main() int {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	a := newApp(ctx, os.Stdin, os.Stdout, os.Stderr)
	a.catchSignals = sync.OnceFunc(func() { onEndingSignal(interrupt) })
	// Installing the handler takes a fifteenth of a short run, so it happens while the catalog loads.
	go a.catchSignals()
	return a.main(os.Args[1:])
}

// onEndingSignal catches the signals that would end the process, so that no temporary file stays behind.
func onEndingSignal(interrupt func()) {
	ending := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // catching it would undo nohup
		ending = append(ending, syscall.SIGHUP)
	}
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, ending...)
	go func() {
		<-caught
		interrupt()
	}()
}
