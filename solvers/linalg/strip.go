package linalg

// stripWidth is the number of eigenvectors that SymEigen transforms together.
const stripWidth = 16

// rotateStrip rotates rows 0 and 1 of the strip, then 1 and 2, and so on, taking
// each cosine and sine from the end of rotations.
func rotateStrip(strip, rotations []float64) {
	if useAVX2 {
		rotateStripAVX2(strip, rotations)
		return
	}
	for at := len(rotations) - 2; at >= 0; at, strip = at-2, strip[stripWidth:] {
		cos, sin := rotations[at], rotations[at+1]
		rows := (*[2 * stripWidth]float64)(strip)
		for j := range stripWidth {
			x, y := rows[j], rows[stripWidth+j]
			rows[j], rows[stripWidth+j] = cos*x+sin*y, cos*y-sin*x
		}
	}
}

// reflectStrip multiplies the strip by I - uu'.
func reflectStrip(strip, u []float64) {
	if useAVX2 {
		reflectStripAVX2(strip, u)
		return
	}
	var along [stripWidth]float64
	for i, v := range u {
		for j, x := range (*[stripWidth]float64)(strip[i*stripWidth:]) {
			along[j] += v * x
		}
	}
	for i, v := range u {
		row := (*[stripWidth]float64)(strip[i*stripWidth:])
		for j := range row {
			row[j] -= v * along[j]
		}
	}
}

// updateAndMultiply takes uw' + wu' from the symmetric matrix in the upper
// triangle of a, and adds the result times x to y.
func updateAndMultiply(a Dense[float64], u, w, x, y []float64) {
	if useAVX2 {
		updateAndMultiplyAVX2(a.Data, a.RowStep, u, w, x, y)
		return
	}
	for i := range a.Rows {
		row := a.Row(i)
		row[i] -= 2 * u[i] * w[i]
		sum := row[i] * x[i]
		for j := i + 1; j < len(row); j++ {
			v := row[j] - u[i]*w[j] - w[i]*u[j]
			row[j] = v
			sum += v * x[j]
			y[j] += v * x[i]
		}
		y[i] += sum
	}
}
