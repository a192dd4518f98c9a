//go:build !purego

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// R8 is the register file, DI its next free register, and SI the instruction.
// X13 is 0 and X14 is 1. Each operation leaves its result in X0.

#define WITH(field, OP, from, to) MOVL field(SI), AX; OP (R8)(AX*1), from, to
#define LOAD(field, to) MOVL field(SI), AX; VMOVSD (R8)(AX*1), to
#define A LOAD(instruction_a, X0)
#define AB(OP) A; WITH(instruction_b, OP, X0, X0)
#define THENC(OP) WITH(instruction_c, OP, X0, X0)

// OVER adds divisor*0 to the divisor, which turns an infinity into NaN.
#define OVER(field) LOAD(field, X1); VMULSD X13, X1, X2; VADDSD X2, X1, X1; VDIVSD X1, X0, X0

// BOTH loads a and b, and sets X2 to 0 if both are finite and else to NaN.
#define BOTH A; LOAD(instruction_b, X1); VMULSD X13, X0, X2; VMULSD X13, X1, X3; VADDSD X3, X2, X2
#define PICK(OP) BOTH; OP X1, X0, X0; VADDSD X2, X0, X0
#define COMPARE(predicate) BOTH; VCMPSD $predicate, X1, X0, X0; VANDPD X14, X0, X0; VADDSD X2, X0, X0

// DECIDED gives the decisive value if either condition has it, and else their product.
#define DECIDED(value) \
	A; LOAD(instruction_b, X1); VCMPSD $0, value, X0, X2; VCMPSD $0, value, X1, X3; VORPD X3, X2, X2; \
	VMULSD X1, X0, X0; VBLENDVPD X2, value, X0, X0

// REPEAT stores the result, and goes on to the next instruction of the run or to the next run.
#define REPEAT(label) \
	VMOVSD X0, (DI); ADDQ $8, DI; ADDQ $instruction__size, SI; DECQ CX; JNZ label; JMP next

#define CASE(op, label) CMPL BX, $op; JEQ label

// COPY appends the CX values at SI to the registers.
#define COPY(four, one, done) \
four: \
	CMPQ CX, $4; JLT one; VMOVUPD (SI), Y0; VMOVUPD Y0, (DI); ADDQ $32, SI; ADDQ $32, DI; SUBQ $4, CX; JMP four; \
one: \
	TESTQ CX, CX; JZ done; MOVQ (SI), AX; MOVQ AX, (DI); ADDQ $8, SI; ADDQ $8, DI; DECQ CX; JMP one; \
done:

// SETTLE is graph.Settle: x-x is +0 or NaN, and the mask sets every bit of a NaN.
#define SETTLE(x, y) VSUBPD x, x, y; VADDPD y, x, x; VCMPPD $3, y, y, y; VORPD y, x, x

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// func runRowAVX(c *rowCode, dst, inputs []float64, file *float64)
TEXT ·runRowAVX(SB), 0, $4096-64
	NO_LOCAL_POINTERS
	MOVQ    c+0(FP), DX
	MOVQ    file+56(FP), R8
	LEAQ    0(SP), AX
	TESTQ   R8, R8
	CMOVQEQ AX, R8
	MOVQ    R8, DI
	MOVQ    inputs_base+32(FP), SI
	MOVQ    inputs_len+40(FP), CX
	COPY(inputs4, inputs1, inputsDone)
	MOVQ    rowCode_constants(DX), SI
	MOVQ    (rowCode_constants+8)(DX), CX
	COPY(constants4, constants1, constantsDone)
	VXORPD  X13, X13, X13
	VMOVSD  one<>(SB), X14
	MOVQ    rowCode_runs(DX), R9
	MOVQ    (rowCode_runs+8)(DX), R10

next:
	DECQ    R10
	JLT     results
	MOVBLZX run_op(R9), BX
	MOVQ    run_code(R9), SI
	MOVQ    (run_code+8)(R9), CX
	ADDQ    $run__size, R9
	CMPL    BX, $const_mulDiv
	JEQ     mulDiv
	JGT     fused
	CMPL    BX, $const_opDiv
	JEQ     div
	JGT     choosing
	CASE(const_opSub, sub)
	CASE(const_opAdd, add)
	CASE(const_opMul, mul)
	CASE(const_opNeg, neg)
	CASE(const_opAbs, abs)

not:
	WITH(instruction_a, VSUBSD, X14, X0); REPEAT(not)

neg:
	WITH(instruction_a, VSUBSD, X13, X0); REPEAT(neg)

abs:
	A; VSUBSD X0, X13, X1; VMAXSD X1, X0, X0; REPEAT(abs)

add:
	AB(VADDSD); REPEAT(add)

sub:
	AB(VSUBSD); REPEAT(sub)

mul:
	AB(VMULSD); REPEAT(mul)

div:
	A; OVER(instruction_b); REPEAT(div)

mulDiv:
	AB(VMULSD); OVER(instruction_c); REPEAT(mulDiv)

fused:
	CASE(const_addMulDiv, addMulDiv)
	CASE(const_subMulDiv, subMulDiv)
	CASE(const_add3, add3)

mulAdd:
	AB(VMULSD); THENC(VADDSD); REPEAT(mulAdd)

add3:
	AB(VADDSD); THENC(VADDSD); REPEAT(add3)

addMulDiv:
	AB(VADDSD); THENC(VMULSD); OVER(instruction_d); REPEAT(addMulDiv)

subMulDiv:
	AB(VSUBSD); THENC(VMULSD); OVER(instruction_d); REPEAT(subMulDiv)

choosing:
	CASE(const_opMin, min)
	CASE(const_opMax, max)
	CASE(const_opLess, less)
	CASE(const_opAnd, and)
	CASE(const_opOr, or)
	CASE(const_opLessEq, lessEq)
	CASE(const_opEqual, equal)
	CASE(const_opNotEqual, notEqual)

	// Adding a*0 carries a condition that has no value into the result.
select:
	LOAD(instruction_a, X2); LOAD(instruction_b, X1); LOAD(instruction_c, X0)
	VCMPSD $0, X14, X2, X3; VBLENDVPD X3, X1, X0, X0; VMULSD X13, X2, X2; VADDSD X2, X0, X0
	REPEAT(select)

min:
	PICK(VMINSD); REPEAT(min)

max:
	PICK(VMAXSD); REPEAT(max)

less:
	COMPARE(0x11); REPEAT(less)

lessEq:
	COMPARE(0x12); REPEAT(lessEq)

equal:
	COMPARE(0); REPEAT(equal)

notEqual:
	COMPARE(4); REPEAT(notEqual)

and:
	DECIDED(X13); REPEAT(and)

or:
	DECIDED(X14); REPEAT(or)

results:
	MOVQ rowCode_results(DX), SI
	MOVQ (rowCode_results+8)(DX), CX
	MOVQ dst_base+8(FP), DI

results4:
	CMPQ        CX, $4
	JLT         results1
	LOAD(0, X0); WITH(4, VMOVHPD, X0, X0); LOAD(8, X1); WITH(12, VMOVHPD, X1, X1)
	VINSERTF128 $1, X1, Y0, Y0
	SETTLE(Y0, Y1)
	VMOVUPD     Y0, (DI)
	ADDQ        $16, SI
	ADDQ        $32, DI
	SUBQ        $4, CX
	JMP         results4

results1:
	TESTQ  CX, CX
	JZ     done
	LOAD(0, X0)
	SETTLE(X0, X1)
	VMOVSD X0, (DI)
	ADDQ   $4, SI
	ADDQ   $8, DI
	DECQ   CX
	JMP    results1

done:
	VZEROUPPER
	RET
