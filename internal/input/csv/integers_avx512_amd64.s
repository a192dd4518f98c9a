//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This reads up to eight cells of digits from each window of 64 bytes, with AVX-512.
//
// Masks with a bit for each byte show where the digits of each cell start and end. VPCOMPRESSB turns the
// masks into positions, and VPERMB then gives each cell 16 bytes of its own, with its digits at their end.

#define PAIR(name, at, low, high) DATA name+(at)(SB)/8, $(low); DATA name+(at+8)(SB)/8, $(high)

// Each byte has its own index.
PAIR(indexes<>, 0, 0x0706050403020100, 0x0f0e0d0c0b0a0908)
PAIR(indexes<>, 16, 0x1716151413121110, 0x1f1e1d1c1b1a1918)
PAIR(indexes<>, 32, 0x2726252423222120, 0x2f2e2d2c2b2a2928)
PAIR(indexes<>, 48, 0x3736353433323130, 0x3f3e3d3c3b3a3938)
GLOBL indexes<>(SB), RODATA|NOPTR, $64

// Each byte has the number of the cell that it belongs to.
PAIR(evenCells<>, 0, 0, 0)
PAIR(evenCells<>, 16, 0x0202020202020202, 0x0202020202020202)
PAIR(evenCells<>, 32, 0x0404040404040404, 0x0404040404040404)
PAIR(evenCells<>, 48, 0x0606060606060606, 0x0606060606060606)
GLOBL evenCells<>(SB), RODATA|NOPTR, $64

// The bytes are -16 to -1.
PAIR(beforeEnd<>, 0, 0xf7f6f5f4f3f2f1f0, 0xfffefdfcfbfaf9f8)
GLOBL beforeEnd<>(SB), RODATA|NOPTR, $16

// The predicates of VPCMPB and VPCMPUB.
#define NOT_LESS $5
#define GREATER $6

// The constants that stay in registers.
#define INDEXES Z16
#define EVEN_CELLS Z17
#define ODD_CELLS Z18
#define BEFORE_END Z19
#define SEPARATORS Z20
#define NEWLINES Z21
#define ZEROS Z22
#define TENS Z23
#define JOIN_ONES Z24
#define JOIN_TWOS Z25
#define JOIN_FOURS Z26
#define JOIN_EIGHTS Z27
#define NANS Z28
#define QUOTES Z29
#define MAX_DIGITS X30

// The masks, and what else is known of the window.
#define STARTS R11
#define ENDS R12
#define OTHERS R13 // the bytes that a cell cannot have, apart from separators
#define LENGTH DX  // of the cells that are taken
#define AT_SEPARATORS K3
#define AT_NEWLINES K4
#define AT_NO_DIGITS K5

// LOAD_WINDOW puts 64 bytes in Z0, and their values as digits in Z8.
#define LOAD_WINDOW(address) \
	VMOVDQU64 address, Z0;                      \
	VPSUBB    ZEROS, Z0, Z8;                    \
	VPCMPEQB  SEPARATORS, Z0, AT_SEPARATORS;    \
	VPCMPEQB  NEWLINES, Z0, AT_NEWLINES;        \
	VPCMPUB   NOT_LESS, TENS, Z8, AT_NO_DIGITS

#define FILL_BYTES(value, z) MOVL $(value), AX; VPBROADCASTB AX, z
#define FILL_WORDS(value, z) MOVL $(value), AX; VPBROADCASTD AX, z

// FIND_CELLS cuts ENDS off after the first bit of OTHERS, and after the last cell that dst has room for.
// It jumps to done if no cell is left.
// It sets STARTS and LENGTH to match, and leaves a mask of LENGTH bits in BX.
#define FIND_CELLS \
	BLSMSKQ OTHERS, OTHERS;          \
	ANDQ    OTHERS, ENDS;            \
	PDEPQ   ENDS, R9, ENDS;          \
	LZCNTQ  ENDS, AX;                \
	JCS     done;                    \
	MOVL    $64, LENGTH;             \
	SUBL    AX, LENGTH;              \
	MOVQ    $-1, BX;                 \
	SHRXQ   AX, BX, BX;              \
	LEAQ    1(ENDS)(ENDS*1), STARTS; \
	ANDQ    BX, STARTS

// FOUR_CELLS gathers the digits of four cells from Z1, by their starts in Z2 and ends in Z3, and joins them in fours.
#define FOUR_CELLS(cells, z) \
	VPERMB     Z3, cells, z;        \
	VPADDB     BEFORE_END, z, z;    \
	VPERMB     Z2, cells, Z7;       \
	VPCMPB     NOT_LESS, Z7, z, K1; \
	VPERMB.Z   Z1, z, K1, z;        \
	VPMADDUBSW JOIN_ONES, z, z;     \
	VPMADDWD   JOIN_TWOS, z, z

// func readIntegersAVX512(dst []float64, text []byte, separator byte) (cells, length int)
TEXT ·readIntegersAVX512(SB), NOSPLIT, $0-72
	MOVQ            dst_base+0(FP), DI
	MOVQ            dst_len+8(FP), R10
	MOVQ            text_base+24(FP), SI
	MOVQ            text_len+32(FP), R8
	LEAQ            -128(SI)(R8*1), R8 // the last place where two windows fit
	XORL            CX, CX
	VMOVDQU64       indexes<>(SB), INDEXES
	VMOVDQU64       evenCells<>(SB), EVEN_CELLS
	VBROADCASTI32X4 beforeEnd<>(SB), BEFORE_END
	VPTERNLOGD      $0xff, NANS, NANS, NANS
	VPSUBB          NANS, EVEN_CELLS, ODD_CELLS
	MOVBLZX         separator+48(FP), AX
	VPBROADCASTB    AX, SEPARATORS
	FILL_BYTES('\n', NEWLINES)
	FILL_BYTES('"', QUOTES)
	FILL_BYTES('0', ZEROS)
	FILL_BYTES(10, TENS)
	FILL_BYTES(const_maxDigits, MAX_DIGITS)
	FILL_WORDS(0x010a010a, JOIN_ONES) // the bytes 10, 1, 10, 1
	FILL_WORDS((1<<16)|100, JOIN_TWOS)
	FILL_WORDS((1<<16)|10000, JOIN_FOURS)
	FILL_WORDS(100000000, JOIN_EIGHTS)
	CMPQ SI, R8
	JHI  done
	LOAD_WINDOW((SI))

window:
	CMPQ SI, R8
	JHI  done

	// R9 has a bit for each cell that dst has room for, up to eight.
	MOVQ    R10, AX
	SUBQ    CX, AX
	JLE     done
	MOVL    $0xff, R9
	BZHIL   AX, R9, BX
	CMPQ    AX, $8
	CMOVLLT BX, R9

	KMOVQ AT_SEPARATORS, AX
	KMOVQ AT_NEWLINES, ENDS
	KMOVQ AT_NO_DIGITS, OTHERS
	ORQ   AX, ENDS
	XORQ  AX, OTHERS
	CMPB  (SI), $'"'
	JEQ   quoted
	FIND_CELLS

convert:
	// The next window comes first, so that it does not wait behind the long chain of steps below.
	VMOVDQA64 Z8, Z1
	LOAD_WINDOW((SI)(LENGTH*1))

	KMOVQ         STARTS, K1
	KMOVQ         ENDS, K2
	VPCOMPRESSB.Z INDEXES, K1, Z2
	VPCOMPRESSB.Z INDEXES, K2, Z3
	VPSUBB        X2, X3, X4
	VPCMPUB       GREATER, MAX_DIGITS, X4, K1
	KORTESTB      K1, K1
	JNE           done
	VPTESTNMB     X4, X4, K2             // the empty cells

	FOUR_CELLS(EVEN_CELLS, Z5)
	FOUR_CELLS(ODD_CELLS, Z6)
	VPACKUSDW Z6, Z5, Z5
	VPMADDWD  JOIN_FOURS, Z5, Z5
	VPSRLQ    $32, Z5, Z6
	VPMULUDQ  JOIN_EIGHTS, Z5, Z5
	VPADDQ    Z6, Z5, Z5
	VCVTQQ2PD Z5, Z5
	VMOVAPD   NANS, K2, Z5

	POPCNTQ ENDS, AX
	BZHIL   AX, R9, R9
	KMOVB   R9, K1
	VMOVUPD Z5, K1, (DI)(CX*8)
	ADDQ    AX, CX
	ADDQ    LENGTH, SI
	CMPB    -1(SI), $'\n'
	JNE     window

done:
	VZEROUPPER
	SUBQ text_base+24(FP), SI
	MOVQ CX, cells+56(FP)
	MOVQ SI, length+64(FP)
	RET

quoted:
	// Each cell must have a quote as its first byte, another as its last, and none between.
	VPCMPEQB QUOTES, Z0, K1
	KMOVQ    K1, R15
	XORQ     R15, OTHERS
	FIND_CELLS
	ANDQ     BX, R15
	SHRQ     $1, ENDS
	TESTQ    STARTS, ENDS
	JNE      done
	XORQ     STARTS, R15
	CMPQ     R15, ENDS
	JNE      done
	SHLQ     $1, STARTS
	JMP      convert
