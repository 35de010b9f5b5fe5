package ckpt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

var le = binary.LittleEndian

// envelopeSize is the source and tag that start a message section's name.
const envelopeSize = 8

// drain returns the messages in flight to this rank, or an objection to saving
// them. It is collective, and no rank may send until a later barrier.
func (c *Checkpointer) drain(name string) (_ []call.SavedMessage, objection, err error) {
	e := c.host.Engine
	if e == nil {
		objection, err = c.sweep()
		return nil, objection, err
	}
	if err := e.Flush(name); err != nil {
		return nil, nil, err
	}
	if err := mpi.Barrier(c.comm); err != nil {
		return nil, nil, err
	}
	letters, err := e.InFlight(name)
	return letters, c.unsettled(), err
}

// packLetters returns a section for each message, after one for its communicator.
func (c *Checkpointer) packLetters(letters []call.SavedMessage) (sections []store.Section, _ error) {
	live, lasting, described := map[uint64]*call.Group{}, map[uint64]bool{}, map[uint64]bool{}
	for _, comm := range c.host.Comms() {
		live[comm.Group().ID] = comm.Group()
	}
	for _, comm := range c.lasting {
		lasting[comm.Group().ID] = true
	}
	for _, l := range letters {
		g := live[l.Group]
		switch {
		case g == nil: // freed, so nothing could ever receive it
			continue
		case !lasting[g.ID]:
			return nil, fmt.Errorf("%w: a message from rank %d with tag %d is in flight on %s, which was not made before Restore",
				mpi.ErrArgument, g.RankOf(l.Source), l.Tag, g.Name)
		case !described[g.ID]:
			described[g.ID] = true
			sections = append(sections, store.Section{Label: store.Label{Kind: store.Communicator, Name: g.Name}, Data: membersOf(g)})
		}
		envelope := le.AppendUint32(le.AppendUint32(nil, uint32(g.RankOf(l.Source))), uint32(l.Tag))
		sections = append(sections, store.Section{
			Label: store.Label{Kind: store.Message, Name: string(envelope) + g.Name, Shape: uint64(l.Type)},
			Data:  l.Payload,
		})
	}
	return sections, nil
}

func membersOf(g *call.Group) (members []byte) {
	for rank := range g.Size() {
		members = le.AppendUint32(members, uint32(g.WorldRank(rank)))
	}
	return members
}

// A mailbag turns sections back into messages.
type mailbag struct {
	made    map[string]*call.Group // before Restore, by name
	matched map[string]*call.Group // those of them that the file has described
	letters []call.SavedMessage
}

func (c *Checkpointer) newMailbag() *mailbag {
	b := &mailbag{made: map[string]*call.Group{}, matched: map[string]*call.Group{}}
	for _, comm := range c.lasting {
		if (*mpi.Comm)(comm) != c.comm {
			b.made[comm.Group().Name] = comm.Group()
		}
	}
	return b
}

func (b *mailbag) addCommunicator(name string, members []byte) error {
	g := b.made[name]
	switch {
	case g == nil:
		return fmt.Errorf("it has messages on communicator %.64q, which was not made before Restore", name)
	case !bytes.Equal(members, membersOf(g)):
		return fmt.Errorf("it has messages on communicator %s, which had other members", name)
	}
	b.matched[name] = g
	return nil
}

func (b *mailbag) addMessage(l store.Label, payload []byte) error {
	if len(l.Name) < envelopeSize || b.matched[l.Name[envelopeSize:]] == nil {
		return fmt.Errorf("it has a message with envelope %.64q, on no communicator that it describes", l.Name)
	}
	g, envelope := b.matched[l.Name[envelopeSize:]], []byte(l.Name[:envelopeSize])
	source, tag := le.Uint32(envelope), le.Uint32(envelope[4:])
	if source >= uint32(g.Size()) || tag > call.MaxTag || l.Shape > math.MaxUint32 {
		return fmt.Errorf("it has an impossible message on %s: source %d, tag %d, type %#x", g.Name, source, tag, l.Shape)
	}
	b.letters = append(b.letters, call.SavedMessage{
		Group: g.ID, Source: g.WorldRank(int(source)), Tag: int(tag), Type: datatype.ID(l.Shape), Payload: payload,
	})
	return nil
}
