// Package storetest has file systems for testing what checkpoints survive.
//
// [Hook] puts a function before every operation of any [store.FS], and
// [Fault] is the usual such function: it fails the k-th. [Mem] lives in memory
// and knows what has been synced, so it can show what a power cut would leave.
// To crash at every step:
//
//	for k := 1; ; k++ {
//		mem, fault := storetest.NewMem(), &storetest.Fault{At: k, Crash: true}
//		runJob(storetest.Hook(mem, fault.Before))
//		if !fault.Fired() {
//			break
//		}
//		mustResume(mem.AfterKill())
//		mustResume(mem.AfterPowerCut(nil))
//		mustResume(mem.AfterPowerCut(rand.New(rand.NewPCG(1, uint64(k)))))
//	}
package storetest
