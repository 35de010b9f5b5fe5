package pml

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/spare"
)

// A fifo is a queue that reuses its memory.
type fifo[T any] struct {
	items []T
	next  int
}

func (q *fifo[T]) empty() bool { return q.next == len(q.items) }

func (q *fifo[T]) len() int { return len(q.items) - q.next }

func (q *fifo[T]) front() *T { return &q.items[q.next] }

func (q *fifo[T]) push(item T) { q.items = append(q.items, item) }

func (q *fifo[T]) pop() {
	if q.next++; 2*q.next >= len(q.items) {
		if q.items, q.next = slices.Delete(q.items, 0, q.next), 0; len(q.items) == 0 {
			q.items = spare.Emptied(q.items)
		}
	}
}
