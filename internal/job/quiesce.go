package job

// BeginCopy must precede a short access to another rank's buffer, and EndCopy
// follow it if it returned true. Goroutine ranks outlive their job's failure,
// and with [Job.Quiesce] this keeps them out of buffers whose calls have failed.
func (j *Job) BeginCopy() bool {
	if !j.InProcess() {
		return true
	}
	j.copying.RLock()
	if j.Failed() {
		j.copying.RUnlock()
		return false
	}
	return true
}

// EndCopy ends what BeginCopy began.
func (j *Job) EndCopy() {
	if j.InProcess() {
		j.copying.RUnlock()
	}
}

// Quiesce waits, after a failure, for the copies that began before it.
func (j *Job) Quiesce() {
	j.copying.Lock()
	defer j.copying.Unlock()
}
