package pml

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTableIsAMapOfQueues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tab table[int]
		model := map[key][]*entry[int]{}
		keys := rapid.Custom(func(t *rapid.T) key {
			return key{rapid.Uint64Range(0, 2).Draw(t, "context"), rapid.Int32Range(wild, 1).Draw(t, "source"), rapid.Int32Range(wild, 3).Draw(t, "tag")}
		})
		for range 200 {
			k := keys.Draw(t, "key")
			if i := rapid.IntRange(-1, len(model[k])-1).Draw(t, "remove"); i >= 0 {
				tab.remove(model[k][i])
				model[k] = slices.Delete(model[k], i, i+1)
			} else {
				l := &entry[int]{key: k, item: new(int)}
				tab.push(l)
				model[k] = append(model[k], l)
			}
			for k, queue := range model {
				if got := slices.Collect(tab.queue(k)); !slices.EqualFunc(got, queue, func(item *int, e *entry[int]) bool { return item == e.item }) {
					t.Fatalf("the wrong %d items for the %d under %v", len(got), len(queue), k)
				}
			}
		}
	})
}

func TestTableFindsRegularKeysInAFewProbes(t *testing.T) {
	const keys = 100_000
	for name, keyOf := range map[string]func(i int32) key{
		"tags":             func(i int32) key { return key{tag: i} },
		"tags far apart":   func(i int32) key { return key{tag: i << 14} },
		"communicators":    func(i int32) key { return key{context: uint64(i) << 11} },
		"sources and tags": func(i int32) key { return key{source: i % 1024, tag: i / 1024} },
		"high tag bits":    func(i int32) key { return key{source: i % 316, tag: i / 316 << 20} },
	} {
		var tab table[int]
		for i := range int32(keys) {
			tab.push(&entry[int]{key: keyOf(i)})
		}
		probes := 0
		for i := range int32(keys) {
			for e := *tab.bucket(keyOf(i).hash(), keyOf(i).tag); e != nil; e = e.chain {
				probes++
			}
		}
		if probes > 8*keys {
			t.Errorf("%s: %d probes for each key", name, probes/keys)
		}
	}
}
