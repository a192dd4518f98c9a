//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This is Append of format.go for eight values at a time, with AVX-512.
//
// The digits come from the same arithmetic, with 52 bits after the point, which IFMA multiplies exactly.
// Each value is then spelled in a slot of 32 bytes:
//
//	-0000000 HHHHHHHH LLLLLLLL T......,
//
// H and L are the 16 digits, and T is the last digit. Those after the point move up by one byte
// to make room for it. A mask says which bytes to keep, and VPCOMPRESSB drops the others.

// QUAD defines a constant that an instruction broadcasts, and VECTOR one of 64 bytes, after each HALF of it.
#define QUAD(name, value) DATA name+0(SB)/8, $(value); GLOBL name(SB), RODATA|NOPTR, $8
#define HALF(name, at, a, b, c, d) \
	DATA name+(at)(SB)/8, $(a); DATA name+(at+8)(SB)/8, $(b); \
	DATA name+(at+16)(SB)/8, $(c); DATA name+(at+24)(SB)/8, $(d)
#define VECTOR(name) GLOBL name(SB), RODATA|NOPTR, $64

QUAD(one<>, 1)
QUAD(two<>, 2)
QUAD(ten<>, 10)
QUAD(bias<>, const_exponentBias)
QUAD(mostHalvings<>, const_mostHalvings)
QUAD(log10Of2<>, const_log10Of2)
QUAD(fractionBits<>, const_fractionBits)
QUAD(almostHalf<>, 0x7ffffffffffff)
QUAD(almostOne<>, 0xfffffffffffff)
QUAD(tenTo8<>, 100000000)
QUAD(tenTo15<>, 1000000000000000)
QUAD(over5To8<>, 3022314549036573) // 2^70 / 5^8, rounded up
QUAD(over1e4<>, 109951163)         // 2^40 / 1e4, likewise
QUAD(over100<>, 0x147b147b147b147b) // 2^19 / 100, in each 16 bits
QUAD(over10<>, 0x199a199a199a199a)  // 2^16 / 10
QUAD(split1e4<>, 0x100000000-10000) // adding the quotient times this leaves the remainder below the quotient
QUAD(split100<>, 0x0000ff9c0000ff9c)
QUAD(split10<>, 0x00f600f600f600f6)
QUAD(firstDigitAt<>, const_firstDigitAt)
QUAD(middleAt<>, const_middleAt)
QUAD(lastDigitAt<>, const_lastDigitAt)
QUAD(pastDigits<>, 4<<const_lastDigitAt) // the bit after the last digit, once that has moved
QUAD(commaBit<>, 0x80000000)
QUAD(points<>, 0x2e2e2e2e2e2e2e2e)

HALF(powersOf5To8<>, 0, 1, 390625, 152587890625, 0)
HALF(powersOf5To8<>, 32, 0, 0, 0, 0)
VECTOR(powersOf5To8<>)

// This reverses the bytes of each lane.
HALF(reverseBytes<>, 0, 0x0001020304050607, 0x08090a0b0c0d0e0f, 0x0001020304050607, 0x08090a0b0c0d0e0f)
HALF(reverseBytes<>, 32, 0x0001020304050607, 0x08090a0b0c0d0e0f, 0x0001020304050607, 0x08090a0b0c0d0e0f)
VECTOR(reverseBytes<>)

// Two slots, with 0 for each digit.
HALF(emptySlots<>, 0, 0x303030303030302d, 0x3030303030303030, 0x3030303030303030, 0x2c00000000000030)
HALF(emptySlots<>, 32, 0x303030303030302d, 0x3030303030303030, 0x3030303030303030, 0x2c00000000000030)
VECTOR(emptySlots<>)

// The lanes that fill the first two slots: none, H, L (as 8 more) and T.
HALF(firstPair<>, 0, 0, 0, 8, 0)
HALF(firstPair<>, 32, 0, 1, 9, 1)
VECTOR(firstPair<>)

// Each byte has the index of the one before it.
HALF(byteBefore<>, 0, 0x0605040302010000, 0x0e0d0c0b0a090807, 0x161514131211100f, 0x1e1d1c1b1a191817)
HALF(byteBefore<>, 32, 0x262524232221201f, 0x2e2d2c2b2a292827, 0x363534333231302f, 0x3e3d3c3b3a393837)
VECTOR(byteBefore<>)

// The predicates of VPCMPUQ and VCMPPD, and the classes of VFPCLASSPD.
#define LESS $1
#define GREATER $6
#define ORDERED $7
#define ZERO_OR_NAN $0x87

// The constants that stay in registers.
#define ONE Z16
#define OVER_100 Z17
#define OVER_10 Z18
#define SPLIT_10 Z19
#define REVERSE Z20
#define EMPTY_SLOTS Z21
#define BYTE_BEFORE Z22
#define POINTS Z23
#define PAIR_0 Z24
#define PAIR_1 Z25
#define PAIR_2 Z26
#define PAIR_3 Z27
#define DIGIT_LANES K6
#define LAST_LANES K7

// What is worked out for each value.
#define VALUES Z0
#define DECIMALS Z1
#define DIGITS Z2
#define LAST Z3
#define HIGH Z4
#define LOW Z5
#define POINT Z6
#define FIRST Z7
#define END Z8
#define IS_FAST K1
#define IS_NUMBER K2
#define IS_TAKEN K3

// EIGHT_DIGITS is eightDigits of format.go, in place. It overwrites t.
#define EIGHT_DIGITS(n, t) \
	VPMULUDQ.BCST over1e4<>(SB), n, t;  \
	VPSRLQ        $40, t, t;            \
	VPMULUDQ.BCST split1e4<>(SB), t, t; \
	VPADDQ        t, n, n;              \
	VPMULHUW      OVER_100, n, t;       \
	VPSRLW        $3, t, t;             \
	VPMULLD.BCST  split100<>(SB), t, t; \
	VPADDD        t, n, n;              \
	VPMULHUW      OVER_10, n, t;        \
	VPMULLW       SPLIT_10, t, t;       \
	VPADDW        t, n, n;              \
	VPSHUFB       REVERSE, n, n

// The frame has three masks for each slot: the bytes to keep, those to move up, and the point.
#define KEEP 0
#define MOVE 32
#define DOT 64

// WRITE_PAIR writes two slots, whose masks are at an offset.
#define WRITE_PAIR(lanes, offset) \
	VMOVDQA64   HIGH, Z9;                    \
	VPERMT2Q.Z  LOW, lanes, DIGIT_LANES, Z9; \
	VPERMQ      LAST, lanes, LAST_LANES, Z9; \
	VPORQ       EMPTY_SLOTS, Z9, Z9;         \
	KMOVQ       (MOVE+offset)(SP), K4;       \
	VPERMB      Z9, BYTE_BEFORE, K4, Z9;     \
	KMOVQ       (DOT+offset)(SP), K4;        \
	VMOVDQU8    POINTS, K4, Z9;              \
	KMOVQ       (KEEP+offset)(SP), K4;       \
	VPCOMPRESSB Z9, K4, Z9;                  \
	VMOVDQU64   Z9, (DI);                    \
	POPCNTQ     (KEEP+offset)(SP), AX;       \
	ADDQ        AX, DI

// func formatAVX512(out []byte, values []float64) (cells, length int)
TEXT ·formatAVX512(SB), NOSPLIT, $96-64
	MOVQ         out_base+0(FP), DI
	MOVQ         values_base+24(FP), SI
	MOVQ         values_len+32(FP), R8
	XORL         CX, CX
	VPBROADCASTQ one<>(SB), ONE
	VPBROADCASTQ over100<>(SB), OVER_100
	VPBROADCASTQ over10<>(SB), OVER_10
	VPBROADCASTQ split10<>(SB), SPLIT_10
	VPBROADCASTQ points<>(SB), POINTS
	VMOVDQU64    reverseBytes<>(SB), REVERSE
	VMOVDQU64    emptySlots<>(SB), EMPTY_SLOTS
	VMOVDQU64    byteBefore<>(SB), BYTE_BEFORE
	VMOVDQU64    firstPair<>(SB), PAIR_0
	VPADDQ.BCST  two<>(SB), PAIR_0, PAIR_1
	VPADDQ.BCST  two<>(SB), PAIR_1, PAIR_2
	VPADDQ.BCST  two<>(SB), PAIR_2, PAIR_3
	MOVL         $0b01100110, AX // H and L of both slots
	KMOVB        AX, DIGIT_LANES
	MOVL         $0b10001000, AX // T of both slots
	KMOVB        AX, LAST_LANES

eight:
	// Load up to eight values. BX has a bit for each.
	MOVQ        R8, DX
	SUBQ        CX, DX
	JLE         done
	MOVL        $8, AX
	CMPQ        DX, AX
	CMOVQGT     AX, DX
	MOVL        $0xff, BX
	BZHIL       DX, BX, BX
	KMOVB       BX, IS_TAKEN
	VMOVDQU64.Z (SI)(CX*8), IS_TAKEN, VALUES

	// Z9 is halvings.
	VPADDQ       VALUES, VALUES, Z10
	VPSRLQ       $(const_fractionBits+1), Z10, Z10
	VPBROADCASTQ bias<>(SB), Z9
	VPSUBQ       Z10, Z9, Z9
	VPSUBQ       ONE, Z9, Z10
	VPCMPUQ.BCST LESS, mostHalvings<>(SB), Z10, IS_FAST
	VFPCLASSPDZ  ZERO_OR_NAN, VALUES, K4
	KORTESTB     IS_FAST, K4
	JCC          rare

digits:
	// Z10 is the gap. Outside the fast path it is 0, and so are all the digits.
	VCMPPD          ORDERED, VALUES, VALUES, IS_NUMBER
	VPMULUDQ.BCST.Z log10Of2<>(SB), Z9, IS_FAST, DECIMALS
	VPSRLQ          $const_log10Of2Bits, DECIMALS, DECIMALS
	VPERMQ          ·powersOfFive(SB), DECIMALS, Z11 // of the lowest three bits
	VPSRLQ          $3, DECIMALS, Z12
	VPERMQ          powersOf5To8<>(SB), Z12, Z12
	VPXORQ          Z10, Z10, Z10
	VPMADD52LUQ     Z11, Z12, Z10
	VPSUBQ          Z9, DECIMALS, Z9
	VPADDQ.BCST     fractionBits<>(SB), Z9, Z9
	VPSLLVQ.Z       Z9, Z10, IS_FAST, Z10

	// IFMA takes the stored bits of the mantissa, and the hidden bit adds one gap. Z11 is the fraction.
	VMOVDQA64   Z10, DIGITS
	VPMADD52HUQ VALUES, Z10, DIGITS
	VPXORQ      Z11, Z11, Z11
	VPMADD52LUQ VALUES, Z10, Z11

	// Round to an integer within half a gap, or else to a tenth.
	VPSRLQ           $1, Z10, Z10
	VPADDQ           Z10, Z11, Z12
	VPCMPUQ.BCST     GREATER, almostOne<>(SB), Z12, K4 // it reaches above
	VPADDQ           ONE, DIGITS, K4, DIGITS
	VPCMPUQ          LESS, Z10, Z11, K5 // it reaches below
	KORB             K4, K5, K4
	KNOTB            K4, K4
	VPSLLQ           $2, Z11, Z12
	VPADDQ           Z12, Z11, Z11
	VPADDQ           Z11, Z11, Z11 // ten times the fraction
	VPSRLQ           $const_fractionBits, Z11, Z12
	VPANDQ           ONE, Z12, Z12
	VPADDQ.BCST      almostHalf<>(SB), Z11, Z11
	VPADDQ           Z12, Z11, Z11
	VPSRLQ.Z         $const_fractionBits, Z11, K4, LAST

	// Dividing by 2^8 and then by 5^8 splits the digits into two eights.
	VPSRLQ           $8, DIGITS, Z9
	VPXORQ           HIGH, HIGH, HIGH
	VPMADD52HUQ.BCST over5To8<>(SB), Z9, HIGH
	VPSRLQ           $18, HIGH, HIGH
	VPMULUDQ.BCST    tenTo8<>(SB), HIGH, Z9
	VPSUBQ           Z9, DIGITS, LOW
	EIGHT_DIGITS(HIGH, Z9)
	EIGHT_DIGITS(LOW, Z10)

	// Find the point, and the first digit to keep. A zero keeps only the one before the point.
	VPBROADCASTQ lastDigitAt<>(SB), Z11
	VPSUBQ       DECIMALS, Z11, POINT
	VPBROADCASTQ firstDigitAt<>(SB), Z9
	VPCMPUQ.BCST LESS, tenTo15<>(SB), DIGITS, K4
	VPADDQ       ONE, Z9, K4, Z9
	VPSUBQ       ONE, POINT, FIRST
	VPMINUQ      Z9, FIRST, IS_FAST, FIRST

	// This is endOfDigits. The end then moves up for the point, or is the point of a whole number.
	VPBROADCASTQ middleAt<>(SB), END
	VPLZCNTQ     HIGH, Z9
	VPTESTMQ     LOW, LOW, K4
	VPLZCNTQ     LOW, K4, Z9
	VMOVDQA64    Z11, K4, END
	VPSRLQ       $3, Z9, Z9
	VPSUBQ       Z9, END, END
	VPTESTMQ     LAST, LAST, K4
	VPADDQ       ONE, Z11, K4, END
	VPCMPUQ      GREATER, POINT, END, K4
	VPMAXUQ      POINT, END, END
	VPADDQ       ONE, END, K4, END

	// Make the masks. The sign bit keeps the minus, and a NaN keeps only its comma.
	VPSLLVQ      END, ONE, END
	VPSLLVQ      FIRST, ONE, FIRST
	VPSUBQ       FIRST, END, Z9
	VPSRLQ       $63, VALUES, Z10
	VPORQ.Z      Z10, Z9, IS_NUMBER, Z9
	VPORQ.BCST.Z commaBit<>(SB), Z9, IS_TAKEN, Z9
	VPMOVQD      Z9, Y9
	VMOVDQU      Y9, KEEP(SP)
	VPSLLVQ      POINT, ONE, POINT
	VPMOVQD      POINT, Y9
	VMOVDQU      Y9, DOT(SP)
	VPBROADCASTD pastDigits<>(SB), Y10
	VPSUBD       Y9, Y10, Y9
	VMOVDQU      Y9, MOVE(SP)

	WRITE_PAIR(PAIR_0, 0)
	WRITE_PAIR(PAIR_1, 8)
	WRITE_PAIR(PAIR_2, 16)
	WRITE_PAIR(PAIR_3, 24)
	ADDQ DX, CX
	JMP  eight

rare:
	// Take only the values before the first rare one, and end there.
	KORB   IS_FAST, K4, K4
	KMOVB  K4, DX
	NOTL   DX
	TZCNTL DX, DX
	BZHIL  DX, BX, BX
	KMOVB  BX, IS_TAKEN
	LEAQ   (CX)(DX*1), R8
	JMP    digits

done:
	VZEROUPPER
	SUBQ out_base+0(FP), DI
	MOVQ CX, cells+48(FP)
	MOVQ DI, length+56(FP)
	RET
