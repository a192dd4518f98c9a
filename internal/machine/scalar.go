package machine

// These add x*0, which is 0 for a finite x and NaN for any other. That keeps
// an infinity from turning back into a number, without a branch. The product is
// exact, so a fused multiply-add gives the same bits.

func divide(a, b float64) float64 { return a / (b + b*0) }

func smaller(a, b float64) float64 { return min(a+a*0, b+b*0) }

func larger(a, b float64) float64 { return -min(a*0-a, b*0-b) }

func less(a, b float64) float64 {
	result := a*0 + b*0
	if a < b {
		result++
	}
	return result
}

// both is "and" over conditions, which are 1, 0 or NaN. A 0 decides it even if the other is NaN.
func both(a, b float64) float64 {
	product := a * b
	if product >= 0 || a != 0 && b != 0 {
		return product
	}
	return 0
}
