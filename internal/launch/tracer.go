package launch

type tracer struct{ dir string }

func openTracer(string) (*tracer, error) { return &tracer{}, nil }

func (*tracer) close() {}
