package analysis

// A Collector is a sink that keeps a whole result. The zero value is ready.
type Collector struct {
	Header *Header
	Rows   []*Row
	Footer Footer
}

// Begin keeps the header.
func (c *Collector) Begin(header *Header) error {
	c.Header = header
	return nil
}

// NewBuffer returns a buffer that copies its rows.
func (c *Collector) NewBuffer() Buffer { return &collectingBuffer{collector: c} }

// End keeps the footer.
func (c *Collector) End(footer Footer) error {
	c.Footer = footer
	return nil
}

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
