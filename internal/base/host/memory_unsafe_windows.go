package host

import (
	"os"
	"structs"
	"unsafe"

	"golang.org/x/sys/windows"
)

const memoryName = "the machine's memory"

var globalMemoryStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

// Memory returns how many bytes of memory the machine has.
func Memory() (int64, error) {
	var status struct { // MEMORYSTATUSEX
		_            structs.HostLayout
		length, load uint32
		totalPhys    uint64
		_            [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	if ok, _, err := globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return 0, os.NewSyscallError("GlobalMemoryStatusEx", err)
	}
	return int64(status.totalPhys), nil
}
