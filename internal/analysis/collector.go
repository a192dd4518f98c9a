package analysis

// A Collector is a sink that keeps the header and the rows of a result. The zero value is ready.
type Collector struct {
	Header *Header
	Rows   []*Row
}

// Begin keeps the header.
func (c *Collector) Begin(header *Header) error {
	c.Header = header
	return nil
}

// NewBuffer returns a buffer that copies its rows.
func (c *Collector) NewBuffer() Buffer { return &collectingBuffer{collector: c} }

// End drops the footer.
func (c *Collector) End(Footer) error { return nil }

type collectingBuffer struct {
	collector *Collector
	rows      []*Row
}

func (b *collectingBuffer) Add(row *Row) { b.rows = append(b.rows, row.CloneWithBases()) }

func (b *collectingBuffer) Flush() error {
	b.collector.Rows = append(b.collector.Rows, b.rows...)
	b.rows = nil
	return nil
}
