//go:build !purego

#include "textflag.h"

// The predicates of VCMPPD.
#define LESS 1
#define DIFFERS 4 // or either is NaN

// This is addExactlyPortable. Y0 has four sums, Y1 their terms, Y2 the new sums, and Y7 zeros.
//
// func addFoursAVX(sums, terms []float64) int
TEXT ·addFoursAVX(SB), NOSPLIT, $0-56
	MOVQ   sums_base+0(FP), DI
	MOVQ   terms_base+24(FP), SI
	MOVQ   terms_len+32(FP), DX
	ANDQ   $~3, DX
	XORL   CX, CX
	VXORPD Y7, Y7, Y7

four:
	CMPQ    CX, DX
	JGE     done
	VMOVUPD (DI)(CX*8), Y0
	VMOVUPD (SI)(CX*8), Y1
	VADDPD  Y1, Y0, Y2
	VSUBPD  Y0, Y2, Y3
	VSUBPD  Y1, Y2, Y4
	VCMPPD  $DIFFERS, Y1, Y3, Y3
	VCMPPD  $DIFFERS, Y0, Y4, Y4
	VCMPPD  $LESS, Y7, Y1, Y5
	VORPD   Y3, Y4, Y3
	VORPD   Y3, Y5, Y3
	VTESTPD Y3, Y3
	JNZ     done
	VMOVUPD Y2, (DI)(CX*8)
	ADDQ    $4, CX
	JMP     four

done:
	VZEROUPPER
	MOVQ CX, ret+48(FP)
	RET
