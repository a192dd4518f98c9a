//go:build !purego

package prefetch

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func prefetch[T any](items []T, toChange bool) {
	const mostBytes = 512
	if !cpu.X86.HasAVX2 { // some older processors lack the instruction
		return
	}
	size := uintptr(len(items)) * unsafe.Sizeof(items[0])
	prefetchBytes(unsafe.Pointer(unsafe.SliceData(items)), min(size, mostBytes), toChange)
}

//go:noescape
func prefetchBytes(start unsafe.Pointer, size uintptr, toChange bool)
