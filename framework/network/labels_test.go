package network

import (
	"slices"
	"testing"
)

func TestBySizeDependsOnThePartitionAlone(t *testing.T) {
	want := Labels{1, 0, -1, 0, 2, 0, 1, 2}
	for _, labels := range []Labels{want, {7, 3, -1, 3, 0, 3, 7, 0}, {0, 5, -1, 5, 1, 5, 0, 1}} {
		if got := labels.BySize(); !slices.Equal(got, want) {
			t.Errorf("%v: got %v", labels, got)
		}
	}
	if got := (Labels{-1, -1}).BySize(); len(got.Sizes()) != 0 {
		t.Errorf("no community is assigned, but got %v", got)
	}
}
