package cli

// reserveStack grows the goroutine's stack in one step, while it is still shallow. Otherwise
// the runtime doubles it several times in the middle of deep calls, which is 4% of a short run.
func reserveStack() { enterLargeFrame(false) }

// enterLargeFrame needs a large stack even if it does not use its array, and then touches none of those pages.
//
//go:noinline
func enterLargeFrame(usesArray bool) {
	if usesArray {
		var room [24 << 10]byte
		keep(room[:])
	}
}

// keep stops the compiler from removing an array.
//
//go:noinline
func keep([]byte) {}
