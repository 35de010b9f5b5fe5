package request

// Null reports whether r is the null request, as it is once it has been waited
// for or freed.
func (p *Pool) Null(r Request) bool { return !r.live() }
