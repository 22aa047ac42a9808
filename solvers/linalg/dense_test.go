package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// randomView is a matrix with spare columns, transposed half of the time.
func randomView[T Float](rng *rand.Rand, rows, cols int) Dense[T] {
	if rng.IntN(2) == 0 {
		return DenseOf(cols, rows+3, gaussian[T](rng, cols*(rows+3))).Slice(0, cols, 1, rows+1).T()
	}
	return DenseOf(rows, cols+3, gaussian[T](rng, rows*(cols+3))).Slice(0, rows, 3, cols+3)
}

func testProducts[T Float](t *testing.T, tolerance float64) {
	rng := rand.New(rand.NewPCG(9, 10))
	shapes := [][3]int{{200, 270, 300}, {5, 5000, 9}, {3000, 3, 2}}
	for range 60 {
		shapes = append(shapes, [3]int{rng.IntN(30), rng.IntN(30), rng.IntN(90)})
	}
	for _, shape := range shapes {
		a, b, c := randomView[T](rng, shape[0], shape[1]), randomView[T](rng, shape[1], shape[2]), randomView[T](rng, shape[0], shape[2])
		want, added := NewDense[float64](c.Rows, c.Cols), NewDense[float64](c.Rows, c.Cols)
		for i := range c.Rows {
			for j := range c.Cols {
				for k := range a.Cols {
					want.Row(i)[j] += float64(a.At(i, k)) * float64(b.At(k, j))
				}
				added.Set(i, j, float64(c.At(i, j))-2*want.At(i, j))
			}
		}
		MulAdd(c, -2, a, b)
		assertClose(t, "MulAdd", c.Clone().Data, added.Data, tolerance)
		Mul(c, a, b)
		assertClose(t, "Mul", c.Clone().Data, want.Data, tolerance)
		assertClose(t, "Gram", Gram(a.T(), b).Data, want.Data, tolerance)
	}
}

func TestDenseProducts(t *testing.T) {
	testProducts[float32](t, 1e-5)
	testProducts[float64](t, 1e-13)
}

func TestCholeskyTellsDefiniteFromIndefinite(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for _, n := range []int{1, 2, 24, 25, 49, 130, 420} {
		b := randomView[float64](rng, n+2, n)
		a := Gram(b, b)
		r := a.Clone()
		if !Cholesky(r) {
			t.Fatalf("order %d: a Gram matrix is not definite", n)
		}
		for i := range n {
			clear(r.Row(i)[:i])
		}
		assertClose(t, "R'R", Gram(r, r).Data, a.Data, 1e-13)
		a.Row(n - 1)[n-1] -= 1.001 * r.At(n-1, n-1) * r.At(n-1, n-1)
		if Cholesky(a) {
			t.Fatalf("order %d: a negative pivot passed", n)
		}
	}
}

func oracleValues(t *testing.T, a Dense[float64]) []float64 {
	var oracle mat.EigenSym
	unit, scaled := max(floats.Norm(a.Data, math.Inf(1)), 1e-300), a.Clone().Data
	divide(scaled, unit) // gonum panics where it has to scale.
	for i, v := range scaled {
		scaled[i] = when(math.Abs(v) > 1e-40, v)
	}
	if !oracle.Factorize(mat.NewSymDense(a.Rows, scaled), false) {
		t.Fatal("gonum did not converge")
	}
	values := oracle.Values(nil)
	floats.Scale(unit, values)
	return values
}

// assertEigenpairs checks that the vectors are orthonormal, and that A V = V Diag(values) to within limit.
func assertEigenpairs(t *testing.T, a Dense[float64], values []float64, vectors Dense[float64], limit, orthogonality float64) {
	t.Helper()
	assertClose(t, "V'V", Gram(vectors, vectors).Data, identity(len(values)).Data, orthogonality)
	product := Gram(vectors, a)
	for j, value := range values {
		floats.AddScaled(product.Row(j), -value, vectors.Column(j))
		if residual := floats.Norm(product.Row(j), 2); !(residual <= limit) {
			t.Fatalf("pair %d of value %g has residual %g, over %g", j, value, residual, limit)
		}
	}
}

func TestSymEigenAgreesWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	entries := map[string]func(i, j int) float64{
		"gaussian": func(int, int) float64 { return rng.NormFloat64() },
		"zero":     func(int, int) float64 { return 0 },
		"rank one": func(int, int) float64 { return 1e200 },
		"graded":   func(i, j int) float64 { return rng.NormFloat64() * math.Pow(10, -float64(i+j)-100) },
		"path":     func(i, j int) float64 { return float64(1 - min(1, (j-i-1)*(j-i-1))) },
		"cliques":  func(i, j int) float64 { return float64(1 - min(1, (j-i)%5)) },
	}
	var e SymEigen
	for name, entry := range entries {
		for _, n := range []int{1, 2, 3, 17, 17, 50, 131} {
			a := NewDense[float64](n, n)
			for i := range n {
				for j := i; j < n; j++ {
					a.Set(i, j, entry(i, j))
					a.Set(j, i, a.At(i, j))
				}
			}
			if err := e.Factorize(a); err != nil {
				t.Fatal(err)
			}
			want := oracleValues(t, a)
			limit := 1e-13 * floats.Norm(want, math.Inf(1))
			if distance := floats.Distance(e.Values, want, math.Inf(1)); !(distance <= limit) {
				t.Fatalf("%s of order %d: values differ by %g", name, n, distance)
			}
			assertEigenpairs(t, a, e.Values, e.Vectors(Smallest.order(e.Values)...), limit, 1e-13)
		}
	}
	if e.Factorize(DenseOf(1, 1, []float64{math.NaN()})) == nil {
		t.Error("NaN was accepted")
	}
}
