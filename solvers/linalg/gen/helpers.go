package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// kernel starts a function that keeps none of its arguments.
func kernel(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

// base, length and integer load the address of a slice, its length, and an integer argument.
func base(param string) Register    { return Load(Param(param).Base(), GP64()) }
func length(param string) Register  { return Load(Param(param).Len(), GP64()) }
func integer(param string) Register { return Load(Param(param), GP64()) }

// zeros is count vector registers, cleared.
func zeros(count int, make func() VecVirtual) []VecVirtual {
	var all []VecVirtual
	for range count {
		v := make()
		VXORPS(v, v, v)
		all = append(all, v)
	}
	return all
}

// stride emits: for ; at+step <= end; at += step { body }.
func stride(label string, at, end Register, step int, body func()) {
	last := GP64()
	LEAQ(Mem{Base: end, Disp: -step}, last)
	CMPQ(at, last)
	JG(LabelRef(label + "Done"))
	Label(label)
	body()
	ADDQ(I32(step), at)
	CMPQ(at, last)
	JLE(LabelRef(label))
	Label(label + "Done")
}

// readOn prefetches further along an array that is read in order. Beside reads at random, the processor does too little of that.
func readOn(at Mem) { PREFETCHT0(at.Offset(1024)) }

func counter() Register {
	at := GP64()
	XORQ(at, at)
	return at
}

// element is the address of entry at of an array of entries of so many bytes.
func element(array, at Register, bytes uint8) Mem { return Mem{Base: array, Index: at, Scale: bytes} }

// addAcross leaves the sum of v's four doubles in its lowest.
func addAcross(v VecVirtual) {
	high := XMM()
	VEXTRACTF128(U8(1), v, high)
	VADDPD(high, v.AsX(), v.AsX())
	VHADDPD(v.AsX(), v.AsX(), v.AsX())
}

// A precision is the instructions for one size of float.
type precision struct {
	name, goType string
	bytes        uint8
	broadcast    func(...Op)
	// packed and scalar are fused multiply-adds, and move loads or stores one value.
	packed, scalar, move func(...Op)
}

var (
	single = precision{"32", "float32", 4, VBROADCASTSS, VFMADD231PS, VFMADD231SS, VMOVSS}
	double = precision{"64", "float64", 8, VBROADCASTSD, VFMADD231PD, VFMADD231SD, VMOVSD}
)

// spread is a float argument in every lane of v.
func (p precision) spread(param string, v VecVirtual) VecVirtual {
	address, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	p.broadcast(address.Addr, v)
	return v
}
