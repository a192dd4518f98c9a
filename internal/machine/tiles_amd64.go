//go:build !purego

package machine

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	// rowsPerCall bounds the time in the assembly, which the scheduler cannot preempt.
	rowsPerCall   = 32 * tileRows
	cacheLineSize = 64
	sliceSize     = unsafe.Sizeof([]float64{}) // for the assembly
)

func hasAVX512() bool { return cpu.X86.HasAVX512F }

// run evaluates all the rows, of which there must be at least tileRows.
func (c *tileCode) run(dst, columns [][]float64) {
	rows := countRows(dst, columns, c.inputs)
	memory := c.memory.get()
	if memory == nil {
		memory = c.newMemory()
	}
	for start := 0; start < rows; start += rowsPerCall {
		end := min(start+rowsPerCall, rows)
		runTilesAVX512(&c.code[0], &memory.addresses[0], columns, dst, start, end)
	}
	c.memory.put(memory)
}

func (c *tileCode) newMemory() *tileMemory {
	count := len(c.constants) + c.scratchTiles
	memory := &tileMemory{
		addresses: make([]uintptr, c.columnSlots+count),
		tiles:     makeAligned(count * tileRows),
	}
	for i := range count {
		tile := memory.tiles[i*tileRows:]
		memory.addresses[c.columnSlots+i] = uintptr(unsafe.Pointer(&tile[0])) // the heap does not move
	}
	for i, value := range c.constants {
		for row := range tileRows {
			memory.tiles[i*tileRows+row] = value
		}
	}
	return memory
}

// makeAligned returns n values that start on a cache line, so that no register spans two.
func makeAligned(n int) []float64 {
	values := make([]float64, n+cacheLineSize/registerSize)
	pastLine := uintptr(unsafe.Pointer(&values[0])) % cacheLineSize
	skip := (cacheLineSize - pastLine) / registerSize
	return values[skip:][:n]
}

// runTilesAVX512 evaluates the rows from start up to end, which is at least tileRows.
// If they do not fill the last tile, that tile starts earlier and computes some rows again.
//
//go:noescape
func runTilesAVX512(code *tileInstruction, addresses *uintptr, columns, dst [][]float64, start, end int)
