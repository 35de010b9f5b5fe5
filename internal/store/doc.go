// Package store keeps checkpoints on disk. It knows files and nothing of
// messages or of how ranks agree. docs/checkpoint-format.md gives the bytes.
//
// A checkpoint is a [Generation]: one file per rank, each a list of [Section]s,
// and a manifest. Every rank has a [Dir], through which it writes and reads its
// own file. Rank 0 also has the [Owner], which holds the lock and decides what
// is committed and what is deleted. Ranks share nothing but the directory and
// Generation values, which hold no pointers and so can be broadcast.
//
// # Starting
//
//  1. Rank 0 calls [Dir.Lock], then [Dir.Survey]. If either fails, the job must
//     not start. An empty [Survey.Committed] is a fresh start, and nothing else is.
//  2. For each committed generation, newest first, the ranks call [Dir.Open]
//     and [Reader.VerifyShare] until every byte is checked. The first that
//     passes on all ranks is the one to restore, with [Reader.Sections] and [Reader.Read].
//     On [ErrVersion], refuse; on any other error, warn and try the next; if none is left,
//     refuse.
//  3. Once the job is sure to run, rank 0 calls [Owner.RemoveIncomplete] and broadcasts
//     [Owner.First]. Nothing before this step changes a checkpoint directory.
//
// # Saving
//
//  1. Rank 0 calls [Owner.Prepare]. If that succeeds, every rank calls
//     [Dir.Write], in any order.
//  2. When all have returned, rank 0 calls [Owner.Commit] if all succeeded. The
//     checkpoint is durable when that returns nil; rank 0 then calls
//     [Owner.Prune]. If a Write or the Commit failed, it calls [Owner.Abandon].
//  3. Either way, every rank moves on to [Generation.Next].
//
// An error from RemoveIncomplete, Prune or Abandon deserves only a warning: a
// later call deletes what they leave.
//
// # Finishing
//
// When every rank has succeeded, someone calls [Owner.Finish], or [Dir.Finish]
// if the lock has been released. Generations made so far are then resumed
// only by [Choice], and the next job deletes them once it has one of its own.
//
// # Invariants
//
//  1. A generation's pending file is durable before any rank file is created,
//     and is deleted only after they all are. Committing renames it to the
//     manifest; deleting starts by renaming it back. So no crash leaves rank
//     files with neither, and if they are found so, a manifest was lost. Taking
//     "no manifest" to mean "never committed" is simpler, but would turn that
//     loss into a silent start from zero.
//  2. Everything in a generation is durable before its manifest has its name,
//     and the name is durable before an older generation is touched.
//  3. Every byte is under a checksum, and every file names its run, generation
//     and rank, so that files cannot be mixed.
//  4. The finished mark is an empty file whose name holds a generation number.
//     It cannot be torn, and a fresh run need not clear it before it starts: it
//     takes higher numbers.
//  5. Only regular files with our names are deleted, one by one, and a directory
//     only when it is empty.
//  6. Before each change, the Owner checks that the lock file's path still names
//     the file that it locked. If not, it takes the lock anew, and goes on only if
//     its [Lineage] shows that no other job has saved there.
//
// A file is closed before it is renamed or deleted, as Windows requires. Only the
// os_*.go files differ between systems.
//
// All file operations go through an [FS]. Package storetest has one that fails
// at a chosen operation and one that loses what was not synced.
package store
