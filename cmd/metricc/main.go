// Command metricc turns raw performance counts into metrics.
//
// It only prepares the garbage collector. The verbs are in internal/cli.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"example.com/metricc.git/internal/cli"
)

// softMemoryLimit keeps the heap from growing to twice the live data on the largest inputs.
const softMemoryLimit = 1400 << 20 // bytes

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		// Setting a limit stops every thread, which would slow a short run. Such a run never collects.
		afterFirstCollection(func() { debug.SetMemoryLimit(softMemoryLimit) })
	}
	os.Exit(cli.Main())
}

// afterFirstCollection has step run once the first garbage collection has freed an object that nothing uses.
func afterFirstCollection(step func()) {
	garbage := new([32]byte) // the runtime packs smaller objects together, and may then keep them
	runtime.AddCleanup(garbage, func(struct{}) { step() }, struct{}{})
}
