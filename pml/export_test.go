package pml

// Uncached is the size from which a stream is written past the cache.
const Uncached = uncached
