// Package host answers what the runtime asks of the machine: how many CPUs and
// how much memory it may use, what time it is, and how to wait politely. It also
// moves a thread to another CPU, and reads what /proc says of a process.
package host
