package screen

// A table holds a block by columns.
type table struct {
	columns [][]float64 // nil for those that it does not hold
	held    []int       // the indexes of the others
	cells   []float64   // the memory of those, one after another
	stride  int         // from one to the next
}

func newTable(width int, held []int, rows int) table {
	t := table{columns: make([][]float64, width), held: held, stride: rows + padding}
	t.cells = make([]float64, len(held)*t.stride)
	for i, index := range held {
		t.columns[index] = t.cells[i*t.stride:][:rows]
	}
	return t
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// resize takes at most the rows that the table was made for.
func (t *table) resize(rows int) {
	for _, index := range t.held {
		t.columns[index] = t.columns[index][:rows]
	}
}

// setRows fills the first rows of the table. It takes four at a time, which share the cost of finding each column.
func (t *table) setRows(rows [][]float64) {
	if len(t.held) == 0 {
		return
	}
	last := len(rows) - 1
	for row := 0; row <= last; row += 4 {
		a := rows[row]
		b := rows[min(row+1, last)][:len(a)]
		c := rows[min(row+2, last)][:len(a)]
		d := rows[min(row+3, last)][:len(a)]
		spreadFour(t.cells[row:], t.stride, t.held, a, b, c, d)
	}
}

func spreadFour(cells []float64, stride int, held []int, a, b, c, d []float64) {
	at := 0
	for _, index := range held {
		four := cells[at : at+4 : at+4]
		four[0] = a[index]
		four[1] = b[index]
		four[2] = c[index]
		four[3] = d[index]
		at += stride
	}
}

// getRow fills dst from the first columns that the table holds.
func (t *table) getRow(dst []float64, row int) {
	cells := t.cells
	stride := t.stride
	for i := range dst {
		dst[i] = cells[row]
		row += stride
	}
}
