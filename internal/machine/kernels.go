package machine

import "example.com/metricc.git/internal/graph"

// runPortable is the kernel for CPUs without vector code, for the rare
// operations, and for the last rows of a column. The cheap operations go four
// rows a turn; the divisions are bound by the divider, not by the loop.
func runPortable(op graph.Op, dst, a, b, c, d []float64) {
	a, b, c, d = a[:len(dst)], b[:len(dst)], c[:len(dst)], d[:len(dst)]
	i := 0
	switch op {
	case move:
		copy(dst, a)
	case graph.Add:
		for ; i < len(dst)-3; i += 4 {
			dst[i], dst[i+1], dst[i+2], dst[i+3] = a[i]+b[i], a[i+1]+b[i+1], a[i+2]+b[i+2], a[i+3]+b[i+3]
		}
		for ; i < len(dst); i++ {
			dst[i] = a[i] + b[i]
		}
	case graph.Sub:
		for ; i < len(dst)-3; i += 4 {
			dst[i], dst[i+1], dst[i+2], dst[i+3] = a[i]-b[i], a[i+1]-b[i+1], a[i+2]-b[i+2], a[i+3]-b[i+3]
		}
		for ; i < len(dst); i++ {
			dst[i] = a[i] - b[i]
		}
	case graph.Mul:
		for ; i < len(dst)-3; i += 4 {
			dst[i], dst[i+1], dst[i+2], dst[i+3] = a[i]*b[i], a[i+1]*b[i+1], a[i+2]*b[i+2], a[i+3]*b[i+3]
		}
		for ; i < len(dst); i++ {
			dst[i] = a[i] * b[i]
		}
	case graph.Div:
		for i := range dst {
			dst[i] = divide(a[i], b[i])
		}
	case mulDiv:
		for i := range dst {
			dst[i] = divide(a[i]*b[i], c[i])
		}
	case mulAdd:
		for i := range dst {
			dst[i] = float64(a[i]*b[i]) + c[i] // the conversion forbids a fused multiply-add
		}
	case add3:
		for i := range dst {
			dst[i] = a[i] + b[i] + c[i]
		}
	case addMulDiv:
		for i := range dst {
			dst[i] = divide((a[i]+b[i])*c[i], d[i])
		}
	case subMulDiv:
		for i := range dst {
			dst[i] = divide((a[i]-b[i])*c[i], d[i])
		}
	case graph.Min:
		for i := range dst {
			dst[i] = smaller(a[i], b[i])
		}
	case graph.Max:
		for i := range dst {
			dst[i] = larger(a[i], b[i])
		}
	case graph.Less:
		for i := range dst {
			dst[i] = less(a[i], b[i])
		}
	case graph.Select:
		for i := range dst {
			dst[i] = graph.Choose(a[i], b[i], c[i])
		}
	default:
		for i := range dst {
			dst[i] = graph.Compute(op, a[i], b[i], 0)
		}
	}
}
