package graph

import "math"

// IsFunction reports whether op is one of the mathematical functions, from Sqrt to Round.
func (op Op) IsFunction() bool { return op >= Sqrt && op <= Round }

// Function computes a mathematical function as package math does, so the result may be
// infinite, and an infinite argument gives the limit. Only Pow reads b.
func Function(op Op, a, b float64) float64 {
	switch op {
	case Sqrt:
		return math.Sqrt(a)
	case Pow:
		return math.Pow(a, b)
	case Log:
		return naturalLog(a)
	case Log2:
		return binaryLog(a)
	case Log10:
		return decimalLog(a)
	case Exp:
		return math.Exp(a)
	case Floor:
		return math.Floor(a)
	case Ceil:
		return math.Ceil(a)
	}
	return math.Round(a)
}

// computeFunction is Compute for a mathematical function.
func computeFunction(op Op, a, b float64) float64 {
	// pow(NaN, 0) and exp(-Inf) would be numbers.
	if !Finite(a) || op == Pow && !Finite(b) {
		return NoValue()
	}
	return Settle(Function(op, a, b))
}

// naturalLog scales a subnormal number first, since math.Log misreads its exponent on amd64.
func naturalLog(x float64) float64 {
	const (
		smallestNormal = 0x1p-1022
		shift          = 64
	)
	if x > 0 && x < smallestNormal {
		return math.Log(x*(1<<shift)) - shift*math.Ln2
	}
	return math.Log(x)
}

// binaryLog is exact for a power of two.
func binaryLog(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) / math.Ln2 // math.Log2 adds 1 to nearly -1 here, which loses digits
	}
	return math.Log2(x)
}

// decimalLog is exact for a power of ten. math.Log10(1000) is just below 3, and its floor would be 2.
func decimalLog(x float64) float64 {
	estimate := naturalLog(x) / math.Ln10
	if !Finite(estimate) {
		return estimate
	}
	whole := math.Round(estimate)
	power := math.Pow10(int(whole))
	switch {
	case x < power:
		return min(estimate, whole)
	case x > power:
		return max(estimate, whole)
	}
	return whole
}

// IsWhole reports whether v is a whole number.
func IsWhole(v float64) bool { return v == math.Trunc(v) }

// IsOdd reports whether v is an odd whole number.
func IsOdd(v float64) bool { return math.Abs(math.Mod(v, 2)) == 1 }

// A DomainFault is one way for arguments to be outside the domain of a function.
type DomainFault uint8

// The faults.
const (
	NegativeArgument DomainFault = iota
	ZeroArgument
	FractionalPowerOfNegative
	NegativePowerOfZero
)

// DomainFaults returns the faults that the arguments of op can have.
func (op Op) DomainFaults() []DomainFault {
	switch op {
	case Sqrt:
		return []DomainFault{NegativeArgument}
	case Log, Log2, Log10:
		return []DomainFault{NegativeArgument, ZeroArgument}
	case Pow:
		return []DomainFault{FractionalPowerOfNegative, NegativePowerOfZero}
	}
	return nil
}

// Holds reports whether the arguments have the fault. One that has no value has no fault.
// Only the faults of a power read b.
func (f DomainFault) Holds(a, b float64) bool {
	switch f {
	case NegativeArgument:
		return a < 0
	case ZeroArgument:
		return a == 0
	case FractionalPowerOfNegative:
		return a < 0 && Finite(b) && !IsWhole(b)
	}
	return a == 0 && b < 0
}

// functionSlope returns the derivative of a function of one argument, which has this value at x.
//
// Floor, Ceil and Round count as having the slope 1. They are flat between their steps, but they
// follow their argument, and the slope 0 would make a noisy count look free of noise.
func functionSlope(op Op, x, value float64) float64 {
	switch op {
	case Sqrt:
		return 1 / (2 * value)
	case Log:
		return 1 / x
	case Log2:
		return 1 / (x * math.Ln2)
	case Log10:
		return 1 / (x * math.Ln10)
	case Exp:
		return value
	}
	return 1
}

// powerSlope returns the slope of a to the power b, given its value and the slopes of a and b.
// It leaves out a term that is 0, whose other factor may not be finite.
func powerSlope(value, a, b, da, db float64) float64 {
	var slope float64
	if da != 0 && b != 0 {
		slope += float64(b * math.Pow(a, b-1) * da)
	}
	if db != 0 && value != 0 {
		slope += float64(value * naturalLog(a) * db)
	}
	return slope
}
