package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

var le = binary.LittleEndian

// envelopeSize is the source and tag that start a message section's name.
const envelopeSize = 8

// drain returns the messages in flight to this rank, and the reason why they or a
// pending request cannot be saved, if there is one. It is collective, and no rank may
// send again until it has passed a later barrier.
func (c *Checkpointer) drain(name string) (_ []call.SavedMessage, unsavable, err error) {
	e := c.self.Engine
	if e == nil {
		unsavable, err = c.ProbeInFlight()
		return nil, errors.Join(unsavable, c.checkUnwaited()), err
	}
	if err := e.Flush(name); err != nil {
		return nil, nil, err
	}
	if err := mpi.Barrier(c.comm); err != nil {
		return nil, nil, err
	}
	inFlight, err := e.InFlight(name)
	return inFlight, c.checkUnwaited(), err
}

// messageSections returns a section for each message. The first message on each
// communicator is preceded by a section that describes the communicator.
func (c *Checkpointer) messageSections(inFlight []call.SavedMessage) (sections []store.Section, _ error) {
	live, described := map[uint64]*call.Group{}, map[uint64]bool{}
	for _, comm := range c.self.Comms() {
		live[comm.Group().ID] = comm.Group()
	}
	for _, m := range inFlight {
		g := live[m.Group]
		if g == nil { // freed, so nothing could ever receive the message
			continue
		}
		if !described[g.ID] {
			if c.restorableGroup(g.Name) == nil {
				return nil, fmt.Errorf("%w: a message from rank %d with tag %d is in flight on %s, which was not made before Restore",
					mpi.ErrArgument, g.RankOf(m.Source), m.Tag, g.Name)
			}
			described[g.ID] = true
			sections = append(sections, store.Section{Label: store.Label{Kind: store.Communicator, Name: g.Name}, Data: membersOf(g)})
		}
		envelope := le.AppendUint32(le.AppendUint32(nil, uint32(g.RankOf(m.Source))), uint32(m.Tag))
		sections = append(sections, store.Section{
			Label: store.Label{Kind: store.Message, Name: string(envelope) + g.Name, Shape: uint64(m.Type)},
			Data:  m.Payload,
		})
	}
	return sections, nil
}

// restorableGroup returns the group of the communicator that had a name at Restore, or nil.
func (c *Checkpointer) restorableGroup(name string) *call.Group {
	i, found := slices.BinarySearchFunc(c.restorable, name, func(comm *core.Comm, name string) int { return strings.Compare(comm.Group().Name, name) })
	if !found {
		return nil
	}
	return c.restorable[i].Group()
}

func membersOf(g *call.Group) (members []byte) {
	for rank := range g.Size() {
		members = le.AppendUint32(members, uint32(g.WorldRank(rank)))
	}
	return members
}

// addCommunicator matches a communicator's section with one that this run has made.
func (l *load) addCommunicator(name string, members []byte) error {
	g := l.restorableGroup(name)
	switch {
	case g == nil || g == (*core.Comm)(l.comm).Group():
		return fmt.Errorf("it has messages on communicator %.64q, which was not made before Restore", name)
	case !bytes.Equal(members, membersOf(g)):
		return fmt.Errorf("it has messages on communicator %s, which had other members", name)
	}
	l.described[name] = g
	return nil
}

// addMessage turns a message's section back into a message, for apply to replay.
func (l *load) addMessage(e store.Entry, payload []byte) error {
	if len(e.Name) < envelopeSize || l.described[e.Name[envelopeSize:]] == nil {
		return fmt.Errorf("it has a message with envelope %.64q, on no communicator that it describes", e.Name)
	}
	g, envelope := l.described[e.Name[envelopeSize:]], []byte(e.Name[:envelopeSize])
	source, tag := le.Uint32(envelope), le.Uint32(envelope[4:])
	if source >= uint32(g.Size()) || tag > call.MaxTag || e.Shape > math.MaxUint32 {
		return fmt.Errorf("it has an impossible message on %s: source %d, tag %d, type %#x", g.Name, source, tag, e.Shape)
	}
	l.messages = append(l.messages, call.SavedMessage{
		Group: g.ID, Source: g.WorldRank(int(source)), Tag: int(tag), Type: datatype.ID(e.Shape), Payload: payload,
	})
	return nil
}
