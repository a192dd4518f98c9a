//go:build !purego

// This is an interpreter for the code that tiles.go compiles. It takes a tile of 64
// rows through the whole program, and then the next tile.
//
// Its accumulator is eight registers, so a chain such as 100*(a-b)/c touches memory
// only for its operands and its result. Eight more registers hold the last divisor.
//
// For columns in the cache, the divider sets the limit, since it is nine times as slow as an
// addition. An instruction is short enough for the CPU to run the next few while
// a division is under way. A longer tile loses that overlap, and a shorter one spends
// more on dispatch. Prefetching gains nothing: the loads already run ahead of the divider.
//
// Two choices are for virtual machines, whose hosts may turn off kinds of speculation:
//   - Dispatch is by comparisons. An indirect jump may never be predicted.
//   - Each instruction decodes the next one before its own work. Loads may have to
//     wait until the addresses of all earlier stores are known.

#include "go_asm.h"
#include "textflag.h"

// The general registers. AX and BX are temporaries.
#define CODE         SI  // the current instruction
#define ADDRESSES    DI  // the table of addresses, by slot
#define COLUMN_SLOTS R8  // the slots below this are columns, and the others single tiles
#define OFFSET       R9  // of the tile in a column, in bytes
#define LAST_OFFSET  R10 // of the last tile
#define A            R11 // the address of operand a
#define B            R12 // the address of operand b
#define NEXT_A       R13 // the address of the next instruction's operand a
#define NEXT_OP      DX  // the next instruction's opcode

// The vector registers. Z0 to Z7 are the accumulator, and Z16 to Z23 the held divisor.
#define TEMP         Z8
#define FACTOR       Z9
#define ZERO         Z10
#define ONE          Z11
#define NO_VALUE     Z12
#define SETTLE_RULES Z13

// The predicates of VCMPPD. All but the last are false for NaN.
#define IS_EQUAL      $0x00
#define IS_LESS       $0x11
#define IS_LESS_EQ    $0x12
#define IS_GREATER_EQ $0x1d
#define IS_GREATER    $0x1e
#define IS_NOT_EQUAL  $0x04

// VFIXUPIMMPD sorts a value into eight classes, and has a hexadecimal digit for each.
// From the left they are positive, negative, +Inf, -Inf, one, zero and two kinds of NaN.
// The digit 1 gives the value, 8 gives +0, and 0 leaves the destination as it is.
#define SETTLE_DIGITS $0x11001800

// EACH applies an operation to each eighth of the tile. It gives it the offset
// in an operand, the register of the accumulator and that of the held divisor.
#define EACH(OP) \
	OP(0, Z0, Z16);   \
	OP(64, Z1, Z17);  \
	OP(128, Z2, Z18); \
	OP(192, Z3, Z19); \
	OP(256, Z4, Z20); \
	OP(320, Z5, Z21); \
	OP(384, Z6, Z22); \
	OP(448, Z7, Z23)

// POISON makes x NaN where source is not finite, by adding source*0. That is exact, so fusing changes no bit.
#define POISON(source, x) VFMADD231PD ZERO, source, x

// The operations. Go's assembler has the destination last, and a subtrahend or a divisor first.

#define LOAD(at, x, held)       VMOVUPD at(A), x
#define STORE(at, x, held)      VMOVUPD x, at(A)
#define LOAD_TIMES(at, x, held) VMULPD at(A), FACTOR, x
#define TIMES(at, x, held)      VMULPD FACTOR, x, x
#define NOT(at, x, held)        VSUBPD x, ONE, x
#define ADD(at, x, held)        VADDPD at(A), x, x
#define SUB(at, x, held)        VSUBPD at(A), x, x
#define MUL(at, x, held)        VMULPD at(A), x, x
#define DIV_AGAIN(at, x, held)  VDIVPD held, x, x

#define OUTPUT(at, x, held) \
	VMOVAPD     NO_VALUE, TEMP;            \
	VFIXUPIMMPD $0, SETTLE_RULES, x, TEMP; \
	VMOVUPD     TEMP, at(A)

#define ABS(at, x, held) \
	VSUBPD x, ZERO, TEMP; \
	VMAXPD TEMP, x, x

#define SUB_FROM(at, x, held) \
	VMOVUPD at(A), TEMP; \
	VSUBPD  x, TEMP, x

#define DIV(at, x, held) \
	VMOVUPD at(A), held; \
	POISON(held, held);  \
	VDIVPD  held, x, x

#define DIV_INTO(at, x, held) \
	VMOVUPD at(A), TEMP; \
	POISON(x, x);        \
	VDIVPD  x, TEMP, x

// VMINPD and VMAXPD give their first operand if either is NaN.
#define PICK(INSTRUCTION, at, x) \
	VMOVUPD     at(A), TEMP; \
	POISON(TEMP, TEMP);      \
	POISON(x, TEMP);         \
	INSTRUCTION TEMP, x, x

#define MIN(at, x, held) PICK(VMINPD, at, x)
#define MAX(at, x, held) PICK(VMAXPD, at, x)

// COMPARE gives 0 where both are finite and NaN elsewhere, and adds 1 where the predicate holds.
#define COMPARE(predicate, at, x) \
	VMOVUPD at(A), TEMP;            \
	VCMPPD  predicate, TEMP, x, K1; \
	VMULPD  ZERO, x, x;             \
	POISON(TEMP, x);                \
	VADDPD  ONE, x, K1, x

#define LESS(at, x, held)       COMPARE(IS_LESS, at, x)
#define GREATER(at, x, held)    COMPARE(IS_GREATER, at, x)
#define LESS_EQ(at, x, held)    COMPARE(IS_LESS_EQ, at, x)
#define GREATER_EQ(at, x, held) COMPARE(IS_GREATER_EQ, at, x)
#define EQUAL(at, x, held)      COMPARE(IS_EQUAL, at, x)
#define NOT_EQUAL(at, x, held)  COMPARE(IS_NOT_EQUAL, at, x)

// DECIDE gives the decisive value if either condition has it, and else their product.
#define DECIDE(decisive, at, x) \
	VCMPPD  IS_EQUAL, x, decisive, K1;     \
	VCMPPD  IS_EQUAL, at(A), decisive, K2; \
	KORW    K2, K1, K1;                    \
	VMULPD  at(A), x, x;                   \
	VMOVAPD decisive, K1, x

#define AND(at, x, held) DECIDE(ZERO, at, x)
#define OR(at, x, held)  DECIDE(ONE, at, x)

// A condition that has no value takes neither branch, and stays NaN.
#define SELECT(at, x, held) \
	VCMPPD  IS_EQUAL, ONE, x, K1;  \
	VCMPPD  IS_EQUAL, ZERO, x, K2; \
	VMOVUPD at(A), K1, x;          \
	VMOVUPD at(B), K2, x

// LOCATE gives the address of the current tile of the slot at this offset from CODE.
#define LOCATE(field, address) \
	MOVL    (field)(CODE), AX;          \
	MOVQ    (ADDRESSES)(AX*8), address; \
	LEAQ    (address)(OFFSET*1), BX;    \
	CMPQ    AX, COLUMN_SLOTS;           \
	CMOVQLT BX, address

// DECODE reads the opcode and the first operand of the instruction at CODE.
#define DECODE \
	MOVL tileInstruction_op(CODE), NEXT_OP; \
	LOCATE(tileInstruction_a, NEXT_A)

#define CASE(op, label) \
	CMPL NEXT_OP, $op; \
	JEQ  label

// DISPATCH tries the commonest opcodes. Each instruction has its own copy, so that it takes one jump.
#define DISPATCH \
	CASE(const_tileOutput, output);       \
	CASE(const_tileLoad, load);           \
	CASE(const_tileLoadTimes, loadTimes); \
	CASE(const_tileDivAgain, divAgain);   \
	CASE(const_tileTimes, times);         \
	CASE(const_tileAdd, add);             \
	CASE(const_tileDiv, div);             \
	CASE(const_tileStore, store);         \
	CASE(const_tileSub, sub);             \
	JMP rarer

// EXECUTE is the body of an instruction.
#define EXECUTE(OP) \
	MOVQ NEXT_A, A;                    \
	ADDQ $tileInstruction__size, CODE; \
	DECODE;                            \
	EACH(OP);                          \
	DISPATCH

// LIST_COLUMNS appends the addresses of the CX slices at BX to the table.
#define LIST_COLUMNS(loop, done) \
	TESTQ CX, CX;                          \
	JZ    done;                            \
loop:                                      \
	MOVQ  (BX), AX;                        \
	MOVQ  AX, (ADDRESSES)(COLUMN_SLOTS*8); \
	ADDQ  $const_sliceSize, BX;            \
	INCQ  COLUMN_SLOTS;                    \
	DECQ  CX;                              \
	JNZ   loop;                            \
done:

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// func runTilesAVX512(code *tileInstruction, addresses *uintptr, columns, dst [][]float64, start, end int)
TEXT ·runTilesAVX512(SB), NOSPLIT, $0-80
	// The columns may be on a stack, which can move between calls but not during one.
	MOVQ addresses+8(FP), ADDRESSES
	XORL COLUMN_SLOTS, COLUMN_SLOTS
	MOVQ columns_base+16(FP), BX
	MOVQ columns_len+24(FP), CX
	LIST_COLUMNS(listInput, inputsListed)
	MOVQ dst_base+40(FP), BX
	MOVQ dst_len+48(FP), CX
	LIST_COLUMNS(listOutput, outputsListed)

	VPXORQ       ZERO, ZERO, ZERO
	VBROADCASTSD one<>(SB), ONE
	MOVQ         $-1, AX
	VPBROADCASTQ AX, NO_VALUE
	MOVQ         SETTLE_DIGITS, AX
	VPBROADCASTQ AX, SETTLE_RULES

	MOVQ  start+64(FP), OFFSET
	IMULQ $const_registerSize, OFFSET
	MOVQ  end+72(FP), LAST_OFFSET
	SUBQ  $const_tileRows, LAST_OFFSET
	IMULQ $const_registerSize, LAST_OFFSET

tile:
	CMPQ    OFFSET, LAST_OFFSET
	CMOVQGT LAST_OFFSET, OFFSET
	MOVQ    code+0(FP), CODE
	DECODE
	DISPATCH

rarer:
	CASE(const_tileMul, mul)
	CASE(const_tileSubFrom, subFrom)
	CASE(const_tileMin, min)
	CASE(const_tileMax, max)
	CASE(const_tileSelect, select)
	CASE(const_tileLess, less)
	CASE(const_tileGreater, greater)
	CASE(const_tileDivInto, divInto)
	CASE(const_tileAnd, and)
	CASE(const_tileOr, or)
	CASE(const_tileLessEq, lessEq)
	CASE(const_tileGreaterEq, greaterEq)
	CASE(const_tileEqual, equal)
	CASE(const_tileNotEqual, notEqual)
	CASE(const_tileAbs, abs)
	CASE(const_tileNot, not)

	// What is left is tileEnd.
	CMPQ OFFSET, LAST_OFFSET
	JEQ  finished
	ADDQ $(const_tileRows*const_registerSize), OFFSET
	JMP  tile

finished:
	VZEROUPPER
	RET

loadTimes:
	VBROADCASTSD tileInstruction_factor(CODE), FACTOR
	EXECUTE(LOAD_TIMES)

times:
	VBROADCASTSD tileInstruction_factor(CODE), FACTOR
	EXECUTE(TIMES)

select:
	LOCATE(tileInstruction_b, B)
	EXECUTE(SELECT)

load:
	EXECUTE(LOAD)

store:
	EXECUTE(STORE)

output:
	EXECUTE(OUTPUT)

add:
	EXECUTE(ADD)

sub:
	EXECUTE(SUB)

subFrom:
	EXECUTE(SUB_FROM)

mul:
	EXECUTE(MUL)

div:
	EXECUTE(DIV)

divAgain:
	EXECUTE(DIV_AGAIN)

divInto:
	EXECUTE(DIV_INTO)

min:
	EXECUTE(MIN)

max:
	EXECUTE(MAX)

abs:
	EXECUTE(ABS)

less:
	EXECUTE(LESS)

greater:
	EXECUTE(GREATER)

lessEq:
	EXECUTE(LESS_EQ)

greaterEq:
	EXECUTE(GREATER_EQ)

equal:
	EXECUTE(EQUAL)

notEqual:
	EXECUTE(NOT_EQUAL)

and:
	EXECUTE(AND)

or:
	EXECUTE(OR)

not:
	EXECUTE(NOT)
