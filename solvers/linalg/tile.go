package linalg

// tileRows is the height of the block of a product that stays in registers.
const tileRows = 6

// tileWidth is the width of the tiles of a product with so many columns.
func tileWidth[T Float](columns int) int {
	bytes, widest := 32, 64
	if useAVX512 {
		widest = 256
	}
	for bytes < widest && bytes < columns*sizeOf[T]() {
		bytes *= 2
	}
	return bytes / sizeOf[T]()
}

// mulTile adds alpha a b to the tile c, where b is packed row after row.
func mulTile[T Float](c Dense[T], alpha T, a Dense[T], b []T) {
	switch size := sizeOf[T](); {
	case !useAVX2:
		mulTilePortable(c, alpha, a, b)
	case size == 4:
		tile32AVX(view[float32](c.Data), c.RowStep*size, float32(alpha), view[float32](a.Data), a.RowStep*size, a.ColStep*size, view[float32](b), a.Cols, c.Cols*size)
	default:
		tile64AVX(view[float64](c.Data), c.RowStep*size, float64(alpha), view[float64](a.Data), a.RowStep*size, a.ColStep*size, view[float64](b), a.Cols, c.Cols*size)
	}
}

func mulTilePortable[T Float](c Dense[T], alpha T, a Dense[T], b []T) {
	for i := 0; i < tileRows; i += 2 {
		for j := 0; j < c.Cols; j += 4 {
			var s0, s1, s2, s3, t0, t1, t2, t3 T
			for k, at := j, i*a.RowStep; k < len(b); k, at = k+c.Cols, at+a.ColStep {
				x, y, v := a.Data[at], a.Data[at+a.RowStep], (*[4]T)(b[k:])
				s0, s1, s2, s3 = s0+x*v[0], s1+x*v[1], s2+x*v[2], s3+x*v[3]
				t0, t1, t2, t3 = t0+y*v[0], t1+y*v[1], t2+y*v[2], t3+y*v[3]
			}
			s, t := (*[4]T)(c.Row(i)[j:]), (*[4]T)(c.Row(i + 1)[j:])
			*s = [4]T{s[0] + alpha*s0, s[1] + alpha*s1, s[2] + alpha*s2, s[3] + alpha*s3}
			*t = [4]T{t[0] + alpha*t0, t[1] + alpha*t1, t[2] + alpha*t2, t[3] + alpha*t3}
		}
	}
}
