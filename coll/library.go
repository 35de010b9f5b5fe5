package coll

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Library is a transport that has communicators and collectives of its own,
// which work only if all members agree and none gives up.
type Library interface {
	// Connect prepares the groups that one call makes from a parent. Every member of
	// the parent calls it, knowing that the others will, with its new group or nil.
	// They give the same seniority, which is positive and no other call's; the least
	// goes first. all is a collective over the parent: whether every member says yes.
	Connect(m *call.Message, g *call.Group, seniority uint64, all func(yes bool) (bool, error)) error
	// Disconnect follows the end of a group's last collective.
	Disconnect(g *call.Group)
	// Enter counts a group's next collective, and returns why it may not begin.
	Enter(m *call.Message) error
	// Vote reports whether this member wants the library to perform it.
	Vote(m *call.Message, c *call.Collective) bool
	// Perform starts a collective that every member has voted for.
	Perform(m *call.Message, c *call.Collective) request.Request
	// Revoke breaks the group's collectives on every member.
	Revoke(g *call.Group, cause error)
	// Holds reports whether a send or receive in progress uses any of buf.
	Holds(buf []byte) bool
}

// A ballot is a member's signature, and whether all that it has heard from so far
// are for the library.
type ballot struct {
	signature
	library bool
}

// elect is agree for a team with a Library. In log n rounds every member hears of
// every other, so all reach the same verdict, and a barrier needs nothing more.
func (s *schedule) elect(build func(*schedule)) {
	library, bytes := s.team.Library, datatype.Of[byte]()
	pair := []ballot{{s.signature, library.Vote(&s.message, &s.Collective)}, {}}
	ours, theirs := &pair[0], &pair[1]
	for distance := 1; distance < s.ranks; distance *= 2 {
		from := s.ahead(-distance)
		s.add(pml.Recv, from, signatureTag, bytes, datatype.Bytes(pair[1:]))
		s.add(pml.Send, s.ahead(distance), signatureTag, bytes, datatype.Bytes(pair[:1]))
		s.then(func() {
			// Nobody would see a refusal's error, and its revocation could overtake the
			// ballot that tells the next member what went wrong. So that member reports it.
			if ours.mode() != refused && !ours.agrees(theirs.signature) {
				s.disagree(&disagreement{ours.signature, theirs.signature, from})
			}
			ours.library = ours.library && theirs.library
		})
	}
	s.then(func() {
		if ours.library {
			s.items = append(s.items, item{start: func() request.Request { return library.Perform(&s.message, &s.Collective) }})
		} else if s.Kind != call.Barrier {
			build(s)
		}
	})
}
