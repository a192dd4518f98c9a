package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// This file is tuned code, since writing floats is most of the work on a big file. The usual
// ones take one exact multiplication, and no branch that depends on their digits.

// The parts of a float64, whose size is mantissa / 2^halvings.
const (
	fractionBits = 52
	hiddenBit    = 1 << fractionBits // leads the mantissa, and is not stored
	exponentMask = 0x7ff
	exponentBias = 1075 // halvings is this minus the stored exponent

	// mostHalvings limits the fast path, which so covers the sizes from 2^-19 up to 2^52.
	mostHalvings = 71
)

// halvings * log10Of2 >> log10Of2Bits is the decimal logarithm of 2^halvings, rounded down.
const (
	log10Of2     = 315653
	log10Of2Bits = 20
)

// A number is first spelled as 8 zeros, 16 digits and a last digit. These are positions in that text.
const (
	firstDigitAt = 8
	middleAt     = 16
	lastDigitAt  = 24
)

// powersOfFive has a length that lets a mask replace the bounds check.
var powersOfFive = [32]uint64{
	1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125,
	6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625,
	476837158203125,
}

// Append appends the shortest decimal that reads back as v, which must be
// finite. As in JSON, it has an exponent only below 1e-6 and from 1e21 up.
// The bytes are strconv's.
func Append(dst []byte, v float64) []byte {
	raw := math.Float64bits(v)
	exponent := (raw >> fractionBits) & exponentMask
	halvings := exponentBias - exponent
	if halvings-1 >= mostHalvings { // from 2^52 up, halvings-1 wraps around, so this tests both ends
		return appendRare(dst, v)
	}
	mantissa := raw&(hiddenBit-1) | hiddenBit
	digits, last, decimals := shortest(mantissa, halvings)

	const zeros = 0x3030303030303030 // "00000000"
	high := eightDigits(digits / 1e8)
	low := eightDigits(digits % 1e8)
	var text [64]byte
	binary.LittleEndian.PutUint64(text[:], zeros)
	binary.LittleEndian.PutUint64(text[firstDigitAt:], zeros+high)
	binary.LittleEndian.PutUint64(text[middleAt:], zeros+low)
	text[lastDigitAt] = '0' + byte(last)

	// The masks change no value, but spare the bounds checks.
	point := (lastDigitAt - decimals) & 31
	leadingZeros := (digits - 1e15) >> 63 // 1 if there are only 15 digits, and 0 for 16
	first := min(firstDigitAt+leadingZeros, point-1) & 31
	wholeDigits := (point - first) & 31
	end := endOfDigits(high, low, last)
	length := end - first + 1
	if end <= point { // a whole number has no point
		length = wholeDigits
	}

	// The minus sign is always written, and the digits overwrite it unless v is negative.
	const room = 64
	start := len(dst)
	dst = slices.Grow(dst, 1+room)[:start+1+room]
	dst[start] = '-'
	start += int(raw >> 63)

	// The copies have fixed sizes, which needs no call. What they write past the end is cut off.
	out := (*[room]byte)(dst[start:])
	*(*[16]byte)(out[:]) = [16]byte(text[first:])
	out[wholeDigits] = '.'
	*(*[32]byte)(out[wholeDigits+1:]) = [32]byte(text[point:])
	return dst[:start+int(length)]
}

// shortest returns the shortest decimal for mantissa / 2^halvings. That is the 15 or 16 digits,
// of which decimals come after the point, and then the last digit, which is 0 if it is not needed.
//
// It scales by the power of ten that makes the gap between floats at least 0.1 and less than 1.
// So at most one integer is within half a gap, and reads back. If there is one, it is the shortest,
// and otherwise the nearest tenth is. The gap below a power of two is smaller, but that scales to an integer.
func shortest(mantissa, halvings uint64) (digits, last, decimals uint64) {
	decimals = halvings * log10Of2 >> log10Of2Bits
	// gap and fraction have 64 bits after the point, and are exact.
	gap := powersOfFive[decimals&31] << ((64 + decimals - halvings) & 63)
	digits, fraction := bits.Mul64(mantissa, gap)
	_, reachesBelow := bits.Sub64(fraction, gap/2, 0)
	_, reachesAbove := bits.Add64(fraction, gap/2, 0)

	tenths, rest := bits.Mul64(fraction, 10)
	const almostHalf = 1<<63 - 1
	_, roundsUp := bits.Add64(rest, almostHalf+tenths&1, 0) // a tie goes to the even one
	needsLast := (reachesBelow | reachesAbove) - 1          // all ones, or 0
	last = (tenths + roundsUp) & needsLast
	return digits + reachesAbove, last, decimals
}

// eightDigits spreads a number below 1e8 into one digit a byte, the first in the lowest.
//
// Each step splits all the parts so far in two. It divides them by d, with a multiplication and a shift.
// Adding quotient * (2^k - d) then leaves each remainder in place, with its quotient k bits above it.
func eightDigits(n uint64) uint64 {
	const (
		over1e4 = 1<<40/10_000 + 1
		over100 = 1<<20/100 + 1
		over10  = 1<<10/10 + 1

		// These keep the quotient of each part, and clear what has spilled from the part above it.
		quotientsOf100 = 0x0000007f_0000007f
		quotientsOf10  = 0x000f_000f_000f_000f
	)
	fours := n + (n*over1e4>>40)*(1<<32-1e4)
	twos := fours + ((fours*over100>>20)&quotientsOf100)*(1<<16-100)
	ones := twos + ((twos*over10>>10)&quotientsOf10)*(1<<8-10)
	return bits.ReverseBytes64(ones)
}

// endOfDigits returns the position after the last digit that is not 0.
func endOfDigits(high, low, last uint64) uint64 {
	end := middleAt - bits.LeadingZeros64(high)/8
	endInLow := lastDigitAt - bits.LeadingZeros64(low)/8
	if low != 0 {
		end = endInLow
	}
	if last != 0 {
		end = lastDigitAt + 1
	}
	return uint64(end)
}

// appendRare is Append for the values outside its fast path.
func appendRare(dst []byte, v float64) []byte {
	size := math.Abs(v)
	switch {
	case math.Float64bits(v) == 0:
		return append(dst, '0')
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(dst, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 64)
}

// appendCellsPortable is the twin of the assembly behind [AppendCells].
func appendCellsPortable(dst []byte, values []float64) []byte {
	for _, v := range values {
		if !math.IsNaN(v) {
			dst = Append(dst, v)
		}
		dst = append(dst, ',')
	}
	return dst
}
