//go:build !linux

package bench

import "errors"

func residentBytes() (int64, error) {
	return 0, errors.New("this process has no segment to measure: process ranks need Linux")
}
