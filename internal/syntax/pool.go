package syntax

// A pool hands out the memory of trees from larger blocks, since allocating each node
// apart slows the start of the command. The zero value works.
type pool struct {
	nodes     []Node
	operands  []*Node
	blockSize int // grows, so that one short formula wastes little
}

const (
	smallestBlock = 4
	largestBlock  = 128
)

func (p *pool) nextBlockSize() int {
	p.blockSize = min(max(2*p.blockSize, smallestBlock), largestBlock)
	return p.blockSize
}

// node returns a copy of n.
func (p *pool) node(n Node) *Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.nextBlockSize())
	}
	stored := &p.nodes[0]
	p.nodes = p.nodes[1:]
	*stored = n
	return stored
}

// operation returns the node for op over a copy of operands.
func (p *pool) operation(op Op, pos int, operands ...*Node) *Node {
	count := len(operands)
	if len(p.operands) < count {
		p.operands = make([]*Node, max(count, p.nextBlockSize()))
	}
	args := p.operands[:count:count]
	p.operands = p.operands[count:]
	copy(args, operands)
	return p.node(Node{Op: op, Pos: pos, Args: args})
}
