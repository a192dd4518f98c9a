package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/syntax"
)

// The limits on one formula, set so that the result is within those of a catalog.
const (
	maxTokens = 50_000
	maxDepth  = 400
)

// A dialect says what a name looks like in a vendor's formulas, and what it means.
type dialect struct {
	name    func(text string) int // the length of the name that text starts with, or 0
	resolve func(name string) (*syntax.Node, error)
	// call handles a function whose argument is a name. It returns nil for one that it does not know.
	call func(function, argument string) *syntax.Node
	xor  bool // ^ is exclusive or
}

// pattern returns a dialect's name function.
func pattern(expression string) func(string) int {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + expression + ")") })
	return func(text string) int { return len(compiled().FindString(text[:min(len(text), 400)])) }
}

var (
	numberLength   = pattern(`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	operatorLength = pattern(`[<>=!] ?=|&&|\|\||<<|>>|[-+*/%^&|<>(),]`)
)

type token struct {
	text string
	kind tokenKind
}

type tokenKind int

const (
	operatorToken tokenKind = iota
	numberToken
	nameToken
)

func (l dialect) lex(text string) ([]token, error) {
	var tokens []token
	for text = strings.TrimSpace(text); text != ""; {
		kind, length := numberToken, numberLength(text)
		if name := l.name(text); name > length {
			kind, length = nameToken, name
		}
		if length == 0 {
			kind, length = operatorToken, operatorLength(text)
		}
		switch {
		case length == 0:
			return nil, fmt.Errorf("cannot read the formula from %.20q", text)
		case len(tokens) == maxTokens:
			return nil, fmt.Errorf("the formula is longer than the limit of %d tokens", maxTokens)
		}
		tokens, text = append(tokens, token{strings.ReplaceAll(text[:length], " ", ""), kind}), strings.TrimSpace(text[length:])
	}
	return tokens, nil
}

// binaries has the operators of all dialects, in perf's order: the logical ones bind more loosely than comparisons.
var binaries = map[string]struct {
	level int
	op    syntax.Op
}{
	"|": {1, syntax.Or}, "||": {1, syntax.Or}, "^": {2, syntax.NotEqual}, "&": {3, syntax.And}, "&&": {3, syntax.And},
	"<": {4, syntax.Less}, "<=": {4, syntax.LessEq}, ">": {4, syntax.Greater}, ">=": {4, syntax.GreaterEq}, "==": {4, syntax.Equal}, "!=": {4, syntax.NotEqual},
	"+": {5, syntax.Add}, "-": {5, syntax.Sub}, "*": {6, syntax.Mul}, "/": {6, syntax.Div},
}

// A parser keeps its first fault, and from then on sees no more tokens.
type parser struct {
	*draft
	dialect
	tokens []token
	depth  int
	err    error
}

// parse reads a formula. The result is a condition or a number, as asked.
func (d *draft) parse(text string, l dialect, condition bool) (*syntax.Node, error) {
	tokens, err := l.lex(text)
	if err != nil {
		return nil, err
	}
	p := &parser{draft: d, dialect: l, tokens: tokens}
	n := p.conditional()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	if condition {
		n = p.asCondition(n)
	} else {
		n = p.asNumber(n)
	}
	missing := false
	if d.uses(n, map[*syntax.Node]bool{}, func(used *def) { missing = missing || used == d.byKey[noValueKey] }); missing {
		p.fail(errors.New("it can give NaN or #NA, which the language has no word for"))
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

const noValueKey = "no value"

// noValue stands for NaN, which can be converted only in a branch that is never taken.
func (d *draft) noValue() *syntax.Node {
	if d.byKey[noValueKey] == nil {
		d.byKey[noValueKey] = d.add(&def{kind: paramDef})
	}
	return d.ref(d.byKey[noValueKey])
}

func (p *parser) fail(err error) *syntax.Node {
	if p.tokens = nil; p.err == nil {
		p.err = err
	}
	return p.number(0)
}

func (p *parser) unexpected() *syntax.Node {
	switch {
	case len(p.tokens) == 0:
		return p.fail(errors.New("the formula ends too soon"))
	case slices.Contains([]string{"%", "^", "<<", ">>"}, p.tokens[0].text):
		return p.fail(fmt.Errorf("the language has no operator %s", p.tokens[0].text))
	}
	return p.fail(fmt.Errorf("did not expect %.40q in the formula", p.tokens[0].text))
}

func (p *parser) accept(text string) bool {
	if len(p.tokens) == 0 || p.tokens[0].text != text {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected()
	}
}

func (d *draft) isCondition(n *syntax.Node) bool {
	return n.Op >= syntax.Less && n.Op <= syntax.Not || n.Op == syntax.Bool || n.Op == syntax.Name && d.defs[n.Pos].boolean
}

func (d *draft) asCondition(n *syntax.Node) *syntax.Node {
	switch {
	case d.isCondition(n):
		return n
	case n.Op == syntax.Number:
		return d.intern(syntax.Node{Op: syntax.Bool, Value: map[bool]float64{true: 1}[n.Value != 0]})
	}
	return d.node(syntax.NotEqual, n, d.number(0))
}

func (d *draft) asNumber(n *syntax.Node) *syntax.Node {
	if d.isCondition(n) {
		return d.node(syntax.Cond, n, d.number(1), d.number(0))
	}
	return n
}

// conditional reads "a if c else b".
func (p *parser) conditional() *syntax.Node {
	if p.depth++; p.depth > maxDepth {
		return p.fail(fmt.Errorf("the formula is nested deeper than the limit of %d", maxDepth))
	}
	defer func() { p.depth-- }()
	then := p.binary(1)
	if !p.accept("if") {
		return then
	}
	condition := p.asCondition(p.binary(1))
	p.expect("else")
	otherwise := p.conditional()
	if truth, known := constantTruth(condition); known {
		return map[bool]*syntax.Node{true: then, false: otherwise}[truth]
	}
	return p.node(syntax.Cond, condition, p.asNumber(then), p.asNumber(otherwise))
}

func constantTruth(n *syntax.Node) (truth, known bool) {
	if n.Op == syntax.Bool {
		return n.Value == 1, true
	}
	if n.Op != syntax.Less && n.Op != syntax.Greater || n.Args[0].Op != syntax.Number || n.Args[1].Op != syntax.Number {
		return false, false
	}
	a, b := n.Args[0].Value, n.Args[1].Value
	return n.Op == syntax.Less && a < b || n.Op == syntax.Greater && a > b, true
}

func (p *parser) binary(least int) *syntax.Node {
	left := p.unary()
	for len(p.tokens) > 0 {
		text := p.tokens[0].text
		next, ok := binaries[text]
		if !ok || next.level < least || text == "^" && !p.xor {
			break
		}
		p.tokens = p.tokens[1:]
		switch right := p.binary(next.level + 1); {
		case text == "^" && right == p.number(1):
			left = p.node(syntax.Not, p.asCondition(left))
		case next.level <= binaries["&"].level:
			left = p.node(next.op, p.asCondition(left), p.asCondition(right))
		case next.op.IsComparison():
			left = p.compare(next.op, p.asNumber(left), p.asNumber(right))
		default:
			left = p.node(next.op, p.asNumber(left), p.asNumber(right))
		}
	}
	return left
}

// compare moves a scale to the constant side, so that a threshold reads in the metric's own unit.
func (p *parser) compare(op syntax.Op, left, right *syntax.Node) *syntax.Node {
	if left.Op == syntax.Div && right.Op == syntax.Number && left.Args[0].Op == syntax.Name && left.Args[1].Op == syntax.Number && left.Args[1].Value > 0 {
		if scaled, err := strconv.ParseFloat(strconv.FormatFloat(right.Value*left.Args[1].Value, 'g', 14, 64), 64); err == nil && scaled*0 == 0 {
			left, right = left.Args[0], p.number(scaled)
		}
	}
	return p.node(op, left, right)
}

func (p *parser) unary() *syntax.Node {
	negative := false
	for p.accept("-") {
		negative = !negative
	}
	n := p.primary()
	if negative {
		return p.node(syntax.Neg, p.asNumber(n))
	}
	return n
}

func (p *parser) primary() *syntax.Node {
	if p.accept("(") {
		defer p.expect(")")
		return p.conditional()
	}
	if len(p.tokens) == 0 || p.tokens[0].kind == operatorToken {
		return p.unexpected()
	}
	t := p.tokens[0]
	if p.tokens = p.tokens[1:]; t.kind == numberToken {
		v, err := strconv.ParseFloat(t.text, 64)
		if err != nil {
			return p.fail(fmt.Errorf("the number %s is out of range", t.text))
		}
		return p.number(v)
	}
	if p.accept("(") {
		defer p.expect(")")
		return p.function(t.text)
	}
	n, err := p.resolve(t.text)
	if err != nil {
		return p.fail(err)
	}
	return n
}

func (p *parser) function(name string) *syntax.Node {
	if p.call != nil && len(p.tokens) > 0 {
		if n := p.call(name, p.tokens[0].text); n != nil {
			p.tokens = p.tokens[1:]
			return n
		}
	}
	// perf's d_ratio gives 0 for a zero divisor. That is no measurement, so here it gives no value.
	op, known := map[string]syntax.Op{"min": syntax.Min, "max": syntax.Max, "abs": syntax.Abs, "d_ratio": syntax.Div, "sum": syntax.Add}[strings.ToLower(name)]
	if !known {
		return p.fail(fmt.Errorf("the language has no function %s", name))
	}
	n := p.asNumber(p.conditional())
	if op == syntax.Abs {
		return p.node(op, n)
	}
	for p.expect(","); ; {
		if n = p.node(op, n, p.asNumber(p.conditional())); op == syntax.Div || !p.accept(",") {
			return n
		}
	}
}
