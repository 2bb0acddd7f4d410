#include "textflag.h"

// func dotAVX2(question *int16, stored *byte, n int) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ  question+0(FP), SI
	MOVQ  stored+8(FP), DI
	MOVQ  n+16(FP), CX
	XORQ  AX, AX
	VPXOR Y0, Y0, Y0

sixteen:
	VPMOVSXBW (DI)(AX*1), Y1
	VPMADDWD  (SI)(AX*2), Y1, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $16, AX
	CMPQ      AX, CX
	JLT       sixteen

	// Add up the eight sums.
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET
