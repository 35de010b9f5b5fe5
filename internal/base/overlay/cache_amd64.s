#include "textflag.h"

TEXT ·Own(SB), NOSPLIT, $0-24
	MOVQ mem_base+0(FP), AX
	MOVQ mem_len+8(FP), CX
	ADDQ AX, CX
	JMP  test

loop:
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)
	ADDQ $64, AX

test:
	CMPQ AX, CX
	JB   loop
	RET

TEXT ·OwnThree(SB), NOSPLIT, $0-8
	MOVQ first+0(FP), AX
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08              // PREFETCHW (AX)
	BYTE $0x0f; BYTE $0x0d; BYTE $0x48; BYTE $0x40  // PREFETCHW 64(AX)
	BYTE $0x0f; BYTE $0x0d; BYTE $0x88; LONG $128   // PREFETCHW 128(AX)
	RET

TEXT ·ReadAhead(SB), NOSPLIT, $0-8
	MOVQ       word+0(FP), AX
	PREFETCHT0 192(AX)
	PREFETCHT0 256(AX)
	PREFETCHT0 320(AX)
	PREFETCHT0 384(AX)
	RET
