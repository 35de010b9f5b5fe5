#include "textflag.h"

// YIELD does nothing on most cores. ISB waits for a few dozen cycles.
TEXT ·Pause(SB), NOSPLIT, $0-0
	ISB $15
	RET
