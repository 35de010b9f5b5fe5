package checkpoint

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A claim is what rank 0 tells the others of a replicated value, a distributed array or a list.
type claim struct {
	Label   store.Label
	Dims    []int  // of an array
	Sum     uint32 // of a raw replicated value
	Encoded []byte // an encoded one
}

func (c *capture) claim() claim {
	claim := claim{Label: c.Label}
	switch {
	case c.Part != nil:
		claim.Dims = c.Part.Dims
	case c.Scope != store.Replicated:
	case c.Kind == store.Raw:
		claim.Sum = saved.Checksum(c.data, c.element)
	default:
		claim.Encoded = c.data
	}
	return claim
}

// checkShared returns a reason not to save, on some rank, unless the ranks agree on the values that they
// share. It is collective. A rank whose snapshot has failed passes that error, and gets it back.
func (c *Checkpointer) checkShared(state []capture, failure error) (unsavable, _ error) {
	var claims []claim
	for i := 0; i < len(state) && c.rank == 0 && failure == nil; i++ {
		if state[i].Scope != store.PerRank {
			claims = append(claims, state[i].claim())
		}
	}
	if err := mpi.BcastValue(c.comm, &claims, 0); err != nil {
		return nil, err
	}
	// If rank 0 has failed it claims nothing, and the others object. Its reason is the one that is reported.
	// The last sum counts the ranks that have a reason.
	sums := make([]uint64, len(claims)+1)
	if unsavable = failure; unsavable == nil && c.rank != 0 {
		unsavable = c.checkClaims(state, claims)
	}
	part := func(i int) *saved.Part { return state[c.named[claims[i].Label.Name]].Part }
	for i := 0; i < len(claims) && unsavable == nil; i++ {
		if part(i) != nil {
			sums[i] = part(i).Print()
		}
	}
	if unsavable != nil {
		sums[len(claims)] = 1
	}
	if err := mpi.Allreduce(c.comm, sums, sums, mpi.Sum); err != nil || sums[len(claims)] != 0 {
		return unsavable, err
	}
	for i := range claims {
		if part(i) == nil || sums[i] == part(i).WholePrint() {
			continue
		}
		parts, err := mpi.GatherValue(c.comm, part(i).Encode(), 0)
		if err == nil && c.rank == 0 {
			unsavable = fmt.Errorf("%w: in the distributed array %q, %w", mpi.ErrMismatch, claims[i].Label.Name, saved.FindFlaw(parts))
		}
		return unsavable, err
	}
	return nil, nil
}

// checkClaims compares this rank's state with rank 0's.
func (c *Checkpointer) checkClaims(state []capture, claims []claim) error {
	claimed := map[string]bool{}
	for _, first := range claims {
		i, found := c.named[first.Label.Name]
		if claimed[first.Label.Name] = true; !found || state[i].Scope != first.Label.Scope {
			return errUnshared(first.Label, 0, c.rank)
		}
		if err := state[i].checkClaim(first, c.rank); err != nil {
			return err
		}
	}
	for _, s := range state {
		if s.Scope != store.PerRank && !claimed[s.Name] {
			return errUnshared(s.Label, c.rank, 0)
		}
	}
	return nil
}

func errUnshared(l store.Label, has, lacks int) error {
	return fmt.Errorf("%w: rank %d has registered %q as a %v, but rank %d has not", mpi.ErrMismatch, has, l.Name, l.Scope, lacks)
}

func (c *capture) checkClaim(first claim, rank int) error {
	if how := saved.Difference(c.Label, first.Label); how != "" {
		return fmt.Errorf("%w: on rank %d the %v %q is a %s, which %s from rank 0's %s", mpi.ErrType, rank, c.Scope, c.Name, c.Type, how, first.Label.Type)
	}
	switch ours := c.claim(); {
	case !slices.Equal(ours.Dims, first.Dims):
		return fmt.Errorf("%w: the %v %q has the shape %v on rank 0, but %v on rank %d", mpi.ErrMismatch, c.Scope, c.Name, first.Dims, ours.Dims, rank)
	case c.Scope == store.Replicated && (c.Count != first.Label.Count || ours.Sum != first.Sum || !c.decodesAs(first.Encoded)):
		return fmt.Errorf("%w: the %v %q differs between rank 0 and rank %d", mpi.ErrMismatch, c.Scope, c.Name, rank)
	}
	return nil
}

// decodesAs reports whether an encoded value equals another. Their bytes may differ, as maps have no order.
func (c *capture) decodesAs(encoded []byte) bool {
	if c.Kind == store.Raw || bytes.Equal(c.data, encoded) {
		return true
	}
	ours, err := codec.DecodeValue(bytes.Clone(c.data), c.value.Type())
	theirs, theirErr := codec.DecodeValue(encoded, c.value.Type())
	return err == nil && theirErr == nil && codec.Equal(ours, theirs)
}
