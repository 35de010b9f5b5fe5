package bench

import (
	"fmt"
	"strconv"
)

// A unit is a column that is worked out from the time of one operation.
type unit struct {
	heading string
	format  func(size int, ns float64) string
}

var (
	microseconds = unit{"us", func(_ int, ns float64) string { return micros(ns) }}
	megabytes    = unit{"MB/s", func(size int, ns float64) string { return fixed(float64(size)*1e3/ns, 2) }}
	messages     = unit{"messages/s", func(_ int, ns float64) string { return fixed(1e9/ns, 0) }}
)

// sweepPair prints a table of p between two ranks, by default up to the largest size.
func (s *session) sweepPair(args []string, p *pattern, largest int, what string, units ...unit) error {
	if err := s.parsePair(args, largest); err != nil {
		return err
	}
	return s.sweep(p, what, units...)
}

// parsePair reads the flags of a table over sizes between two ranks.
func (s *session) parsePair(args []string, largest int) error {
	s.min, s.max = 1, largest
	if err := s.parseFlags(args, "csv", "shared", "min", "max", "batch"); err != nil {
		return err
	}
	return s.needPair()
}

func (s *session) collective(p *pattern, args []string) error {
	accepted := []string{"csv", "nonblocking", "batch"}
	what := fmt.Sprintf("one call in a job of %d", s.world.Size())
	if p != barrier {
		accepted = append(accepted, "shared", "min", "max")
		// By default a buffer stays within 16 MiB, however many blocks it holds.
		s.min, s.max = p.smallest(), min(1<<20, 16<<20/p.blocksFor(s.world.Size()))
		what += ", by the bytes of one rank's block"
	}
	if err := s.parseFlags(args, accepted...); err != nil {
		return err
	}
	if s.nonblocking {
		p, what = p.nonblocking(), what+"; nonblocking"
	}
	return s.sweep(p, what, microseconds)
}

// sweep prints a table of p over message sizes.
func (s *session) sweep(p *pattern, what string, units ...unit) error {
	sizes, err := s.sizes(p, s.world.Size())
	if err != nil {
		return err
	}
	columns := []string{"bytes"}
	for _, u := range units {
		columns = append(columns, u.heading)
	}
	t := s.table(what, columns...)
	for _, size := range sizes {
		ns, err := s.stopwatch().measure(s.world, p, size, s.shared)
		if err != nil {
			return err
		}
		row := []string{strconv.Itoa(size)}
		for _, u := range units {
			row = append(row, u.format(size, ns))
		}
		if err := t.row(row...); err != nil {
			return err
		}
	}
	return nil
}
