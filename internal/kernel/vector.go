package kernel

// fastest returns the best kernels for this CPU.
func fastest() *table { return twins() }
