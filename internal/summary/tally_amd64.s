//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The predicates of VCMPPD.
#define EQUAL 0
#define ORDERED 7

#define ZEROS Y6
#define ONES Y7

// ADD_TO adds y to a field of the tally, in the lanes of Y1.
#define ADD_TO(field, y) \
	VANDPD  Y1, y, Y4;         \
	VADDPD  field(DI), Y4, Y4; \
	VMOVUPD Y4, field(DI)

// ADD_FOUR is tally.add for the four counts at SI. Y1 marks those that are not NaN.
// VMINPD and VMAXPD give the operand from memory if the other is NaN.
#define ADD_FOUR \
	VMOVUPD   (SI), Y0;                           \
	VCMPPD    $ORDERED, Y0, Y0, Y1;               \
	VCMPPD    $EQUAL, tally_count(DI), ZEROS, Y2; \
	VANDPD    Y1, Y2, Y2;                         \
	VMOVUPD   tally_first(DI), Y3;                \
	VBLENDVPD Y2, Y0, Y3, Y3;                     \
	VMOVUPD   Y3, tally_first(DI);                \
	VSUBPD    Y3, Y0, Y2;                         \
	VMULPD    Y2, Y2, Y3;                         \
	ADD_TO(tally_count, ONES);                    \
	ADD_TO(tally_sum, Y0);                        \
	ADD_TO(tally_offsets, Y2);                    \
	ADD_TO(tally_squares, Y3);                    \
	VMINPD    tally_lowest(DI), Y0, Y4;           \
	VMOVUPD   Y4, tally_lowest(DI);               \
	VMAXPD    tally_highest(DI), Y0, Y4;          \
	VMOVUPD   Y4, tally_highest(DI)

DATA one<>+0(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// func addRowAVX(t *tally, counts *[trackedColumns]float64)
TEXT ·addRowAVX(SB), NOSPLIT, $0-16
	MOVQ         t+0(FP), DI
	MOVQ         counts+8(FP), SI
	VXORPD       ZEROS, ZEROS, ZEROS
	VBROADCASTSD one<>(SB), ONES
	ADD_FOUR
	ADDQ         $32, SI
	ADDQ         $32, DI
	ADD_FOUR
	VZEROUPPER
	RET
