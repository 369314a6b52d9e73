package common

import "testing"

func TestRecentKeepsTheNewAndForgetsTheOld(t *testing.T) {
	var r Recent[int, int]
	const n = 3*recentSize + 1
	for i := range n {
		r.Put(i, -i)
	}
	for i := n - recentSize; i < n; i++ {
		if v, ok := r.Get(i); !ok || v != -i {
			t.Fatalf("Get(%d) = %d, %v", i, v, ok)
		}
	}
	r.Delete(n - 2)
	for _, key := range []int{0, n - 2*recentSize - 1, n - 2} {
		if _, ok := r.Get(key); ok {
			t.Errorf("%d is still there", key)
		}
	}
}
