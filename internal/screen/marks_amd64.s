//go:build !purego

#include "textflag.h"

// The predicates of VCMPPD. Both hold for NaN.
#define NOT_AT_LEAST 0x19
#define NOT_AT_MOST 0x16

// MARK_FOUR is markPortable for four values, with low in Y6 and high in Y7.
// A comparison that holds gives -1, so subtracting it from a doubled word shifts in a 1.
#define MARK_FOUR(offset) \
	VMOVUPD offset(SI)(CX*8), Y0;      \
	VCMPPD  $NOT_AT_LEAST, Y6, Y0, Y1; \
	VCMPPD  $NOT_AT_MOST, Y7, Y0, Y2;  \
	VMOVDQU offset(DI)(CX*8), Y3;      \
	VPADDQ  Y3, Y3, Y3;                \
	VPSUBQ  Y1, Y3, Y3;                \
	VPADDQ  Y3, Y3, Y3;                \
	VPSUBQ  Y2, Y3, Y3;                \
	VMOVDQU Y3, offset(DI)(CX*8)

// func markAVX(words []uint64, values []float64, low, high float64)
TEXT ·markAVX(SB), NOSPLIT, $0-64
	MOVQ         words_base+0(FP), DI
	MOVQ         values_base+24(FP), SI
	MOVQ         values_len+32(FP), DX
	VBROADCASTSD low+48(FP), Y6
	VBROADCASTSD high+56(FP), Y7
	XORL         CX, CX
	JMP          test

eight:
	MARK_FOUR(0)
	MARK_FOUR(32)
	ADDQ $8, CX

test:
	CMPQ CX, DX
	JLT  eight
	VZEROUPPER
	RET
