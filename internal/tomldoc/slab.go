package tomldoc

// A slab hands out the memory of a document from larger blocks, since allocating
// each value apart slows the start of the command. The zero value works.
type slab struct {
	blocks     []*block
	usedValues int
	usedLists  int
}

const (
	blockSize     = 32 // values
	listsPerBlock = blockSize / 2
	usualItems    = 4 // the items that a table or an array has room for at first
)

// A block has a list of items for every second value, which is more than most documents need.
type block struct {
	values [blockSize]Value
	lists  [listsPerBlock][usualItems]*Value
}

// reuse makes the memory that has been handed out available again.
func (s *slab) reuse() {
	s.usedValues = 0
	s.usedLists = 0
}

// blockAt returns a block, and adds it if it is the next one.
func (s *slab) blockAt(index int) *block {
	if index == len(s.blocks) {
		s.blocks = append(s.blocks, &block{})
	}
	return s.blocks[index]
}

// value returns an empty value.
func (s *slab) value() *Value {
	value := &s.blockAt(s.usedValues / blockSize).values[s.usedValues%blockSize]
	s.usedValues++
	*value = Value{}
	return value
}

// items returns an empty list with room for a few items.
func (s *slab) items() []*Value {
	list := &s.blockAt(s.usedLists / listsPerBlock).lists[s.usedLists%listsPerBlock]
	s.usedLists++
	return list[:0]
}
