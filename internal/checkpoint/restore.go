package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// Restore serves ckpt.Checkpointer.Restore.
func (c *Checkpointer) Restore() (restored bool, err error) {
	const name = "Restore"
	if !c.opened() {
		return false, failed(name, errNotOpened)
	}
	if c.restoreCalled() || c.closed() {
		return false, failed(name, fmt.Errorf("%w: Restore or Close has already been called", mpi.ErrArgument))
	}
	c.restorable = c.self.Comms()
	defer c.closeFiles()
	if err = c.checkStart(name); err == nil && c.opt.Dir != "" {
		c.initialAliases = c.aliases()
		if restored, err = c.resume(); err == nil {
			err = c.begin()
		}
	}
	if err == nil && restored {
		moment := OnRestore
		if c.resuming.Ranks != c.comm.Size() && len(c.callbacks[OnResize]) != 0 {
			moment = OnResize
		}
		err = c.agree(c.runCallbacks(moment))
	}
	if err == nil && !c.refusal.CompareAndSwap(&errNotRestored, nil) {
		err = c.refused() // a callback has made a mistake, or called Close
	}
	if err != nil {
		return false, failed(name, err)
	}
	c.unfinished.Store(c.opt.Dir != "")
	return restored, nil
}

func (c *Checkpointer) closeFiles() {
	if c.resuming != nil {
		_ = c.resuming.Close() // they were only read
		c.resuming = nil
	}
}

// checkStart looks for the mistakes that can be found with no checkpoint.
func (c *Checkpointer) checkStart(name string) error {
	inFlight, unsavable, err := c.drain(name)
	if err != nil {
		return err
	}
	if len(inFlight) != 0 {
		unsavable = fmt.Errorf("%w: a message from rank %d with tag %d is in flight, and a resumed job would get it twice; send it after Restore, on a fresh start only",
			mpi.ErrArgument, inFlight[0].Source, inFlight[0].Tag)
	}
	return c.agree(errors.Join(append(c.mistakes, unsavable)...))
}

// resume tries the committed generations, newest first.
func (c *Checkpointer) resume() (bool, error) {
	var survey store.Survey
	var err error
	choice := store.Choice{Finished: c.opt.Continue, Number: c.opt.From}
	if c.rank == 0 {
		survey, err = c.dir.Survey(choice)
	}
	if err := c.agree(err); err != nil {
		return false, err
	}
	generations := make([]store.Generation, len(survey.Committed))
	for i, committed := range survey.Committed {
		generations[i] = committed.Generation
	}
	if err := mpi.BcastValue(c.comm, &generations, 0); err != nil {
		return false, err
	}
	if survey.Finished {
		fmt.Fprintf(c.opt.Remarks, "ckpt: the last job in %s finished; starting afresh\n", c.opt.Dir)
	}

	var passed []error
	for i, g := range generations {
		var committed store.Committed // known to rank 0
		if c.rank == 0 {
			committed = survey.Committed[i]
		}
		damage, err := c.try(g, committed.Err)
		if err != nil {
			return false, fmt.Errorf("cannot resume from checkpoint %d in %s: %w", g.Number, c.opt.Dir, err)
		}
		if damage != nil {
			passed = append(passed, fmt.Errorf("checkpoint %d: %w", g.Number, damage))
			continue
		}
		if c.rank == 0 {
			c.warn("falling back to an older checkpoint", errors.Join(passed...))
			fmt.Fprintf(c.opt.Remarks, "ckpt: resuming from checkpoint %d in %s, taken %s\n", g.Number, c.opt.Dir, committed.Time.Format(time.RFC3339))
		}
		return true, nil
	}
	if len(passed) != 0 {
		return false, c.dir.NoneWhole(choice, passed)
	}
	return false, nil
}

// try restores a generation. It returns damage if an older one should be tried
// instead, and refusal if Restore must fail. manifest is rank 0's error from reading
// the generation's manifest.
func (c *Checkpointer) try(g store.Generation, manifest error) (damage, refusal error) {
	c.closeFiles()
	c.resuming = saved.Open(c.dir, g) // it has no ranks if the manifest could not be read
	err := cmp.Or(manifest, c.resuming.Verify(c.rank, c.comm.Size()))
	// Falling back from a newer format would discard work, whichever rank finds it.
	var newer error
	if errors.Is(err, store.ErrVersion) {
		newer = err
	}
	if err := c.agree(newer); err != nil {
		return nil, err
	}
	if err := c.agree(err); isAgreed(err) {
		return err, nil
	} else if err != nil {
		return nil, err
	}

	return nil, (&load{Checkpointer: c, files: c.resuming, described: map[string]*call.Group{}}).run()
}

// begin readies a job that is sure to run for its first checkpoint.
func (c *Checkpointer) begin() (err error) {
	if c.rank == 0 {
		c.owner.Rewind(c.opt.From)
		c.warn("cannot remove what an earlier run left", c.owner.RemoveIncomplete())
		if c.next = c.owner.First(c.comm.Size()); c.shared != nil {
			err = c.shared.SetDir(c.opt.Dir)
		}
	}
	if err := c.agree(err); err != nil {
		return err
	}
	if c.shares, err = c.anyRank(slices.ContainsFunc(c.items, func(it item) bool { return it.Scope != store.PerRank })); err != nil {
		return err
	}
	if err := bcast(c.comm, &c.next); err != nil || c.opt.Every == 0 {
		return err
	}
	size := c.copySize()
	c.inBackground(func() { c.arena.prepare(size) })
	if c.rank == 0 {
		c.ticker = time.NewTicker(c.opt.Every)
		go c.requestPeriodically(c.ticker.C)
	}
	return nil
}
