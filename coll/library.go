package coll

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A ballot is a member's signature, and whether all that it has heard from so far
// are for the library.
type proposal struct {
	signature
	library bool
}

// elect is agree for a team with a Library. In log n rounds every member hears of
// every other, so all reach the same verdict, and a barrier needs nothing more.
func (s *schedule) vote(build func(*schedule)) {
	library, bytes := s.comm.library, datatype.Of[byte]()
	pair := []proposal{{s.signature, library.Vote(&s.message, &s.Collective)}, {}}
	ours, theirs := &pair[0], &pair[1]
	for distance := 1; distance < s.ranks; distance *= 2 {
		from := s.ahead(-distance)
		s.add(call.ClassRecv, from, signatureTag, bytes, datatype.Bytes(pair[1:]))
		s.add(call.ClassSend, s.ahead(distance), signatureTag, bytes, datatype.Bytes(pair[:1]))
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
