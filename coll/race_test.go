//go:build race

package coll_test

func init() { costly = !long }
