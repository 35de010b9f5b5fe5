package job

import (
	"fmt"
	"os"
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

const (
	// unchecked is how much small requests may take between two looks at the
	// spare memory, each of which costs as much as many of them.
	unchecked = 1 << 20
	// commitStep is how much a large request takes between two looks.
	commitStep = 4 << 20
)

// A ledger stops ranks from committing more memory than there is, which Linux answers by
// killing a process. The system's figure for spare memory leaves out what has been
// granted but not yet committed, so the ledger counts that, as the difference of two
// totals that only grow.
type ledger struct {
	_        structs.HostLayout
	granted  atomic.Int64 // anyone swaps
	resolved atomic.Int64 // whoever was granted bytes adds them, once committed or given up
}

// commit backs n bytes with memory, by calling back for each piece in order,
// unless spare says that there is too little.
func (l *ledger) commit(n int, spare func() host.Limit, back func(off, n int) error) error {
	owed := int64(overlay.RoundUp(n, os.Getpagesize()))
	if limit, ok := l.grant(owed, spare); !ok {
		return errShortage(n, limit)
	}
	defer func() { l.resolved.Add(owed) }()
	for off := 0; off < n; off += commitStep {
		if off > 0 { // private memory and other jobs are not in the ledger, and may have grown
			if limit := spare(); limit.Left < owed {
				limit.Left += int64(off)
				return errShortage(n, limit)
			}
		}
		if err := back(off, min(commitStep, n-off)); err != nil {
			return err
		}
		l.resolved.Add(min(commitStep, owed))
		owed -= min(commitStep, owed)
	}
	return nil
}

// grant enters n bytes in the ledger, or returns the limit that they would pass.
func (l *ledger) grant(n int64, spare func() host.Limit) (host.Limit, bool) {
	for {
		if granted := l.granted.Load(); granted%unchecked+n < unchecked {
			if l.granted.CompareAndSwap(granted, granted+n) {
				return host.Limit{}, true
			}
			continue
		}
		// Bytes that are committed while spare runs may or may not be in its figure. We
		// grant only if there is room either way, and refuse only if there is none either
		// way.
		resolved, limit := l.resolved.Load(), spare()
		granted := l.granted.Load()
		if n <= limit.Left-(granted-resolved) && l.granted.CompareAndSwap(granted, granted+n) {
			return limit, true
		}
		if limit.Left -= max(granted-l.resolved.Load(), 0); n > limit.Left {
			return limit, false
		}
	}
}

func errShortage(n int, limit host.Limit) error {
	return fmt.Errorf("no memory for %d bytes: %s leaves %d to spare", n, limit.Name, max(limit.Left, 0))
}
