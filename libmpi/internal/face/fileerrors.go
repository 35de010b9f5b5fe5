//go:build linux

package face

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// nullFile has the handler of MPI_FILE_NULL. Each file starts with that, and it gets the
// errors of the calls that have no file.
var nullFile = object{noun: files.noun}

func init() { nullFile.handler = errhandlers.get(abi.ErrorsReturn) }

func fileOrNull(handle address) *object {
	if handle == 0 {
		return &nullFile
	}
	return &files.get(int(handle)).object
}

func fileCallErrhandler(handle address, code int)     { fileOrNull(handle).callErrhandler(code) }
func fileGetErrhandler(handle address, out ref)       { fileOrNull(handle).getErrhandler(out) }
func fileSetErrhandler(handle address, h *errhandler) { fileOrNull(handle).setErrhandler(h) }

var errnoClasses = map[syscall.Errno]int{
	syscall.ENOENT: abi.ErrNoSuchFile, syscall.EEXIST: abi.ErrFileExists,
	syscall.EACCES: abi.ErrAccess, syscall.EPERM: abi.ErrAccess, syscall.EROFS: abi.ErrReadOnly,
	syscall.ENOSPC: abi.ErrNoSpace, syscall.EDQUOT: abi.ErrQuota,
	syscall.EBUSY: abi.ErrFileInUse, syscall.ETXTBSY: abi.ErrFileInUse,
	syscall.ENAMETOOLONG: abi.ErrBadFile, syscall.ENOTDIR: abi.ErrBadFile, syscall.EISDIR: abi.ErrBadFile, syscall.ELOOP: abi.ErrBadFile,
	syscall.EFAULT: abi.ErrBuffer, syscall.ENOMEM: abi.ErrNoMem, syscall.EOPNOTSUPP: abi.ErrUnsupportedOperation,
}

// fileFailure is failureOf for an error of a file, which may be nil.
func fileFailure(err error) *failure {
	if err == nil {
		return nil
	}
	e := failureOf(err)
	if e.fromCore = true; e.code == abi.ErrOther {
		errno, _ := errors.AsType[syscall.Errno](err)
		e.code = cmp.Or(errnoClasses[errno], abi.ErrIo)
	}
	// The report begins with the rank, the call and the class, so the detail need not.
	e.detail = callPrefix().ReplaceAllString(e.detail, "")
	for _, kind := range []error{fault.ErrArgument, fault.ErrType} {
		e.detail = strings.TrimPrefix(e.detail, kind.Error()+": ")
	}
	return e
}

var callPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`mpi: rank \d+: \w+: `) })

// checkFile is check for an error of a file.
func checkFile(err error) { fileFailure(err).raise() }

// failureOf is fileFailure for a call that does not have f as an argument, or has it no longer.
func (f *file) failureOf(err error) *failure {
	e := fileFailure(err)
	if e != nil {
		e.subject = &f.object
	}
	return e
}

// fileCollective matches the calls in which a file's ranks wait for each other's arguments.
var fileCollective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`_((all|ordered)(_begin)?(_c)?|set_(view|size|atomicity)|preallocate|seek_shared)$`)
})

// refuseFileCall tells the other ranks of a collective call that this one has a bad argument.
func refuseFileCall(name string, handle int, cause error) {
	switch f := files.find(handle); {
	case f == nil || !fileCollective().MatchString(name):
	case strings.HasPrefix(name, "MPI_File_i"):
		f.core.Forgo(name, cause)
	default:
		f.core.Refuse(name, cause)
	}
}
