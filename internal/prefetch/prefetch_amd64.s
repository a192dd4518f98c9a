//go:build !purego

#include "textflag.h"

#define CACHE_LINE 64

// func prefetchBytes(start unsafe.Pointer, size uintptr, toChange bool)
TEXT ·prefetchBytes(SB), NOSPLIT, $0-17
	MOVQ start+0(FP), SI
	MOVQ size+8(FP), DX
	ADDQ SI, DX
	ANDQ $~(CACHE_LINE-1), SI
	CMPB toChange+16(FP), $0
	JNE  change

read:
	PREFETCHT0 (SI)
	ADDQ       $CACHE_LINE, SI
	CMPQ       SI, DX
	JCS        read
	RET

change:
	BYTE $0x0f; BYTE $0x0d; BYTE $0x0e // PREFETCHW (SI), which the assembler does not know
	ADDQ $CACHE_LINE, SI
	CMPQ SI, DX
	JCS  change
	RET
