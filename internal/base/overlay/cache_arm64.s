#include "textflag.h"

TEXT ·Own(SB), NOSPLIT, $0-24
	MOVD mem_base+0(FP), R0
	MOVD mem_len+8(FP), R1
	ADD  R0, R1
	B    test

loop:
	PRFM (R0), PSTL1KEEP
	ADD  $64, R0

test:
	CMP R1, R0
	BLO loop
	RET

TEXT ·OwnThree(SB), NOSPLIT, $0-8
	MOVD first+0(FP), R0
	PRFM (R0), PSTL1KEEP
	PRFM 64(R0), PSTL1KEEP
	PRFM 128(R0), PSTL1KEEP
	RET
