// Package prefetch asks the processor to bring the start of a list into its cache, ahead of its use.
// On some processors it does nothing.
package prefetch

// ToRead fetches a list that will only be read.
func ToRead[T any](items []T) { prefetch(items, false) }

// ToChange fetches a list that will be written to, so other cores give up their copies.
func ToChange[T any](items []T) { prefetch(items, true) }
