package syntax

// A TrustedParser is a faster [Parse] that checks nothing: it builds the tree straight from
// the scan, without expr-lang. Use it only for formulas that Parse is known to accept, such
// as those of the built-in catalogs. Tests show that the two give the same tree.
//
// It reuses its memory from one formula to the next. The zero value works.
type TrustedParser struct {
	scanner
	at       int // the offset of the next token
	nextLeaf int // the index in leaves of the next name or number
}

// A precedence says how tightly an operator binds. The order is that of expr-lang.
type precedence uint8

const (
	conditionalLevel precedence = iota
	orLevel
	andLevel
	comparisonLevel
	sumLevel
	notLevel
	productLevel
	signLevel
)

// An infix is an operator that stands between two operands.
type infix struct {
	op    Op
	level precedence
}

// Parse returns the tree of a formula.
func (p *TrustedParser) Parse(text string) *Node {
	_ = p.scan(text) // the formula is trusted
	p.at = p.skipSpace(0)
	p.nextLeaf = 0
	return p.conditional()
}

// peek returns the first byte of the next token, or 0 at the end. For a name or a number, that is an underscore.
func (p *TrustedParser) peek() byte {
	if p.at == len(p.masked) {
		return 0
	}
	return p.masked[p.at]
}

// pass moves past a token of this length.
func (p *TrustedParser) pass(length int) { p.at = p.skipSpace(p.at + length) }

// conditional reads a whole formula, an argument, or what stands between parentheses.
func (p *TrustedParser) conditional() *Node {
	condition := p.operations(conditionalLevel)
	if p.peek() != '?' {
		return condition
	}
	p.pass(len("?"))
	then := p.conditional()
	p.pass(len(":"))
	otherwise := p.conditional()
	return p.pool.operation(Cond, condition.Pos, condition, then, otherwise)
}

// operations reads operands as long as the operators between them bind more tightly than outer.
func (p *TrustedParser) operations(outer precedence) *Node {
	left := p.operand()
	for {
		next := p.peekInfix()
		if next.level <= outer {
			return left
		}
		pos := p.at
		p.pass(len(spelling[next.op]))
		right := p.operations(next.level)
		left = p.pool.operation(next.op, pos, left, right)
	}
}

// peekInfix returns the next operator. If the next token is none, the result has the lowest level.
func (p *TrustedParser) peekInfix() infix {
	switch p.peek() {
	case 'o': // names are masked, so a letter can only start "or" or "and"
		return infix{op: Or, level: orLevel}
	case 'a':
		return infix{op: And, level: andLevel}
	case '=':
		return infix{op: Equal, level: comparisonLevel}
	case '!':
		return infix{op: NotEqual, level: comparisonLevel}
	case '<':
		return p.comparison(Less, LessEq)
	case '>':
		return p.comparison(Greater, GreaterEq)
	case '+':
		return infix{op: Add, level: sumLevel}
	case '-':
		return infix{op: Sub, level: sumLevel}
	case '*':
		return infix{op: Mul, level: productLevel}
	case '/':
		return infix{op: Div, level: productLevel}
	}
	return infix{level: conditionalLevel}
}

func (p *TrustedParser) comparison(strict, orEqual Op) infix {
	if p.isOneOf(p.at+1, "=") {
		return infix{op: orEqual, level: comparisonLevel}
	}
	return infix{op: strict, level: comparisonLevel}
}

func (p *TrustedParser) operand() *Node {
	pos := p.at
	switch p.peek() {
	case '+':
		p.pass(len("+"))
		return p.operations(signLevel)
	case '-':
		p.pass(len("-"))
		return p.pool.operation(Neg, pos, p.operations(signLevel))
	case 'n': // names are masked, so this can only start "not"
		p.pass(len("not"))
		return p.pool.operation(Not, pos, p.operations(notLevel))
	case '(':
		p.pass(len("("))
		inner := p.conditional()
		p.pass(len(")"))
		return inner
	}
	next := p.leaves[p.nextLeaf]
	p.nextLeaf++
	p.pass(next.length)
	if p.peek() == '(' {
		return p.call(next.node)
	}
	return next.node
}

// call reads the arguments of the function that callee names.
func (p *TrustedParser) call(callee *Node) *Node {
	var arguments []*Node
	p.pass(len("("))
	for p.peek() != ')' {
		arguments = append(arguments, p.conditional())
		if p.peek() == ',' {
			p.pass(len(","))
		}
	}
	p.pass(len(")"))
	f, _ := functionNamed(callee.Name)
	return p.pool.operation(f.op, callee.Pos, arguments...)
}
