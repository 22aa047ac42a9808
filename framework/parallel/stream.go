package parallel

import (
	"hash/fnv"
	"math/rand/v2"
)

// Derive gives the seed of one named, numbered use of seed. Different uses get
// unrelated seeds, so adding a use changes no other.
func Derive(seed uint64, use string, index int) uint64 {
	name := fnv.New64a()
	name.Write([]byte(use))
	return mix(mix(mix(seed)^name.Sum64()) + uint64(index))
}

// Stream is the random source of one named, numbered use of seed. Give each
// chunk its own index.
func Stream(seed uint64, use string, index int) *rand.Rand {
	derived := Derive(seed, use, index)
	return rand.New(rand.NewPCG(derived, mix(derived)))
}

// mix is one step of SplitMix64 (Steele, Lea and Flood, 2014).
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
