//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each operation reads four rows at offset o of SI, R8, R9 and R10 (a, b, c
// and d) and leaves its result in Y0. Y15 is zero.

// POISON turns an infinity in y into NaN, by adding y*0.
#define POISON(y) VMULPD Y15, y, Y3; VADDPD Y3, y, y
#define OVER(divisor) VMOVUPD divisor, Y1; POISON(Y1); VDIVPD Y1, Y0, Y0

// BOTH loads a and b, and sets Y2 to 0 where both are finite and NaN elsewhere.
#define BOTH(o) \
	VMOVUPD o(SI), Y0; VMOVUPD o(R8), Y1; \
	VMULPD Y15, Y0, Y2; VMULPD Y15, Y1, Y3; VADDPD Y3, Y2, Y2

#define MOVE(o) VMOVUPD o(SI), Y0
#define ADD(o) MOVE(o); VADDPD o(R8), Y0, Y0
#define SUB(o) MOVE(o); VSUBPD o(R8), Y0, Y0
#define MUL(o) MOVE(o); VMULPD o(R8), Y0, Y0
#define DIV(o) MOVE(o); OVER(o(R8))
#define MIN(o) BOTH(o); VMINPD Y1, Y0, Y0; VADDPD Y2, Y0, Y0
#define MAX(o) BOTH(o); VMAXPD Y1, Y0, Y0; VADDPD Y2, Y0, Y0
#define LESS(o) BOTH(o); VCMPPD $0x11, Y1, Y0, Y0; VANDPD Y14, Y0, Y0; VADDPD Y2, Y0, Y0
#define MULDIV(o) MUL(o); OVER(o(R9))
#define MULADD(o) MUL(o); VADDPD o(R9), Y0, Y0
#define ADD3(o) ADD(o); VADDPD o(R9), Y0, Y0
#define ADDMULDIV(o) ADD(o); VMULPD o(R9), Y0, Y0; OVER(o(R10))
#define SUBMULDIV(o) SUB(o); VMULPD o(R9), Y0, Y0; OVER(o(R10))

// Adding a*0 carries a condition that has no value into the result.
#define SELECT(o) \
	VMOVUPD o(SI), Y2; VCMPPD $0, Y14, Y2, Y1; VMOVUPD o(R9), Y0; \
	VBLENDVPD Y1, o(R8), Y0, Y0; VMULPD Y15, Y2, Y2; VADDPD Y2, Y0, Y0

// SETTLE is graph.Settle: x-x is +0 or NaN, and the mask sets every bit of a NaN.
#define SETTLE VSUBPD Y0, Y0, Y1; VADDPD Y1, Y0, Y0; VCMPPD $3, Y1, Y1, Y1; VORPD Y1, Y0, Y0
#define KEEP

#define TURN(OP, FINISH) \
	OP(0); FINISH; VMOVUPD Y0, 0(DI); \
	OP(32); FINISH; VMOVUPD Y0, 32(DI); \
	OP(64); FINISH; VMOVUPD Y0, 64(DI); \
	OP(96); FINISH; VMOVUPD Y0, 96(DI); \
	ADDQ $128, DI; ADDQ BX, SI; ADDQ DX, R8; ADDQ R11, R9; ADDQ R12, R10; DECQ CX

// KERNEL expects the vectorCall in AX.
#define KERNEL(OP) \
	MOVQ vectorCall_dst(AX), DI; MOVQ vectorCall_turns(AX), CX; \
	MOVQ (vectorCall_args+0)(AX), SI; MOVQ (vectorCall_stride+0)(AX), BX; \
	MOVQ (vectorCall_args+8)(AX), R8; MOVQ (vectorCall_stride+8)(AX), DX; \
	MOVQ (vectorCall_args+16)(AX), R9; MOVQ (vectorCall_stride+16)(AX), R11; \
	MOVQ (vectorCall_args+24)(AX), R10; MOVQ (vectorCall_stride+24)(AX), R12; \
	VXORPD Y15, Y15, Y15; VBROADCASTSD one<>(SB), Y14; \
	CMPB vectorCall_settle(AX), $0; JNE settled; \
plain: \
	TURN(OP, KEEP); JNZ plain; \
	VZEROUPPER; RET; \
settled: \
	TURN(OP, SETTLE); JNZ settled; \
	VZEROUPPER; RET

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

TEXT ·moveAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MOVE)

TEXT ·addAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(ADD)

TEXT ·subAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(SUB)

TEXT ·mulAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MUL)

TEXT ·divAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(DIV)

TEXT ·minAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MIN)

TEXT ·maxAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MAX)

TEXT ·lessAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(LESS)

TEXT ·selectAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(SELECT)

TEXT ·mulDivAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MULDIV)

TEXT ·mulAddAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(MULADD)

TEXT ·add3AVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(ADD3)

TEXT ·addMulDivAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(ADDMULDIV)

TEXT ·subMulDivAVX2(SB), NOSPLIT, $0-8
	MOVQ call+0(FP), AX
	KERNEL(SUBMULDIV)
