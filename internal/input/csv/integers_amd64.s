//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The 16 bytes at offset n move n digits to the end of a register, and clear the rest.
DATA alignRight<>+0(SB)/8, $0x8080808080808080
DATA alignRight<>+8(SB)/8, $0x8080808080808080
DATA alignRight<>+16(SB)/8, $0x0706050403020100
DATA alignRight<>+24(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL alignRight<>(SB), RODATA|NOPTR, $32

#define FILL(dword, x) MOVL $dword, AX; VMOVD AX, x; VPBROADCASTD x, x

// DIGITS loads the bytes at SI into X0 as digits, and sets AX to how many of the first are digits.
#define DIGITS(offset) \
	VMOVDQU offset(SI), X0; VPSUBB X8, X0, X0; VPADDUSB X9, X0, X1; \
	VPMOVMSKB X1, AX; TESTL AX, AX; JZ done; TZCNTL AX, AX

// func readIntegersAVX(dst []float64, text []byte, separator byte) (cells, length int)
TEXT ·readIntegersAVX(SB), NOSPLIT, $0-72
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), R10
	MOVQ    text_base+24(FP), SI
	MOVQ    text_len+32(FP), R8
	LEAQ    -const_lookAhead(SI)(R8*1), R8 // the last place where a cell may start
	MOVBLZX separator+48(FP), R9
	LEAQ    alignRight<>(SB), R11
	FILL(0x30303030, X8)
	FILL(0x76767676, X9)  // takes a byte above 9 to 0x80 or more
	FILL(0x010a010a, X10) // joins digits in twos,
	FILL(0x00010064, X11) // those in fours,
	FILL(0x00012710, X12) // and those in eights
	XORL    CX, CX

cell:
	CMPQ CX, R10
	JGE  done
	CMPQ SI, R8
	JHI  done
	CMPB (SI), $'"'
	JEQ  quoted
	DIGITS(0)
	LEAQ (SI)(AX*1), BX

ending:
	// BX points after the cell.
	CMPB (BX), R9
	JNE  lineEnd
	LEAQ 1(BX), SI

convert:
	TESTL      AX, AX
	JZ         empty
	VPSHUFB    (R11)(AX*1), X0, X0
	VPMADDUBSW X10, X0, X0
	VPMADDWD   X11, X0, X0
	VPACKUSDW  X0, X0, X0
	VPMADDWD   X12, X0, X0
	VMOVQ      X0, DX
	MOVL       DX, AX
	SHRQ       $32, DX
	IMUL3Q     $100000000, AX, AX
	ADDQ       DX, AX
	VCVTSI2SDQ AX, X8, X0
	VMOVSD     X0, (DI)(CX*8)
	INCQ       CX
	JMP        cell

quoted:
	DIGITS(1)
	CMPB 1(SI)(AX*1), $'"'
	JNE  done
	LEAQ 2(SI)(AX*1), BX
	JMP  ending

lineEnd:
	XORL R10, R10 // no cell follows this one
	CMPW (BX), $0x0a0d // CR LF
	JNE  lineFeed
	INCQ BX

lineFeed:
	CMPB (BX), $'\n'
	JNE  done
	LEAQ 1(BX), SI
	JMP  convert

empty:
	MOVQ $-1, (DI)(CX*8) // a NaN
	INCQ CX
	JMP  cell

done:
	SUBQ text_base+24(FP), SI
	MOVQ CX, cells+56(FP)
	MOVQ SI, length+64(FP)
	RET
