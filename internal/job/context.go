package job

import "context"

type contextKey struct{}

// NewContext returns a context that carries the job.
func NewContext(ctx context.Context, j *Job) context.Context {
	return context.WithValue(ctx, contextKey{}, j)
}

// FromContext returns the job that ctx carries, or nil. The context of a world
// on shared memory carries its job.
func FromContext(ctx context.Context) *Job {
	j, _ := ctx.Value(contextKey{}).(*Job)
	return j
}
