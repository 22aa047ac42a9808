package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/framework/network"
)

type method func(ctx context.Context, points *network.Points, k int) (network.Labels, error)

var methods = map[string]method{
	"kmeans": func(ctx context.Context, p *network.Points, k int) (network.Labels, error) {
		return KMeans{K: k}.Cluster(ctx, p)
	},
	"angle": func(ctx context.Context, p *network.Points, k int) (network.Labels, error) {
		return Angle{K: k}.Cluster(ctx, p)
	},
	"gmm": func(ctx context.Context, p *network.Points, k int) (network.Labels, error) {
		return Mixture{K: k}.Cluster(ctx, p)
	},
	"linkage": func(ctx context.Context, p *network.Points, k int) (network.Labels, error) {
		labels, _, err := Linkage{K: k}.Cluster(ctx, p)
		return labels, err
	},
}

// blobs is shuffled Gaussian clusters of these sizes, about random centres of length 1.
func blobs(seed uint64, dim int, noise float64, sizes ...int) (*network.Points, network.Labels) {
	rng := rand.New(rand.NewPCG(seed, 1))
	var truth network.Labels
	for j, size := range sizes {
		truth = append(truth, slices.Repeat(network.Labels{int32(j)}, size)...)
	}
	rng.Shuffle(len(truth), func(i, j int) { truth[i], truth[j] = truth[j], truth[i] })
	centres, points := network.NewPoints(len(sizes), dim), network.NewPoints(len(truth), dim)
	for i := range centres.Coords {
		centres.Coords[i] = rng.NormFloat64()
	}
	centres = ase.Sphere(centres)
	for i, j := range truth {
		for a, x := range centres.Row(int(j)) {
			points.Row(i)[a] = x + noise*rng.NormFloat64()
		}
	}
	return points, truth.BySize()
}

func mustFind(t *testing.T, cluster method, points *network.Points, k int, truth network.Labels) {
	t.Helper()
	labels, err := cluster(t.Context(), points, k)
	if err != nil || !slices.Equal(labels, truth) {
		t.Errorf("k = %d: clusters of sizes %v, error %v; want the planted ones of %v", k, labels.Sizes(), err, truth.Sizes())
	}
}

func TestFindsAndCountsClusters(t *testing.T) {
	for name, cluster := range methods {
		t.Run(name, func(t *testing.T) {
			for seed, sizes := range [][]int{{200}, {17, 17}, {150, 40, 90}, {60, 50, 40, 40, 40, 30, 30}} {
				points, truth := blobs(uint64(seed), 6, 0.03, sizes...)
				mustFind(t, cluster, points, len(sizes), truth)
				mustFind(t, cluster, points, 0, truth)
			}
		})
	}
}

func TestStretchedCloudIsOneCluster(t *testing.T) {
	points, truth := blobs(1, 4, 0.01, 400)
	for i := range points.Rows {
		points.Row(i)[0] *= 8
	}
	for name, cluster := range methods {
		t.Run(name, func(t *testing.T) { mustFind(t, cluster, points, 0, truth) })
	}
}

func TestScaleDoesNotMatter(t *testing.T) {
	for name, cluster := range methods {
		t.Run(name, func(t *testing.T) {
			for _, scale := range []float64{1e-30, 1e30} {
				points, truth := blobs(2, 3, 0.02, 50, 40, 30)
				floats.Scale(scale, points.Coords)
				mustFind(t, cluster, points, 0, truth)
			}
		})
	}
}

func TestFewDistinctPoints(t *testing.T) {
	cases := []struct {
		coords []float64
		k      int
		want   network.Labels
	}{
		{nil, 2, nil},
		{[]float64{0, 0, 0, 0}, 0, network.Labels{-1, -1}},
		{[]float64{0, 0, 0, 0}, 2, network.Labels{-1, -1}},
		{[]float64{1, 2}, 0, network.Labels{0}},
		{[]float64{1, 2, 0, 0, 2, 1}, 3, network.Labels{0, -1, 1}},
		{slices.Repeat([]float64{0.1, 0.3}, 9), 0, make(network.Labels, 9)},
		{slices.Repeat([]float64{0.1, 0.3}, 9), 3, make(network.Labels, 9)},
		{slices.Repeat([]float64{0.1, 0.3, 0.7, 0.1}, 6), 4, slices.Repeat(network.Labels{0, 1}, 6)},
		{slices.Repeat([]float64{0.1, 0.3, 0.7, 0.1}, 6), 0, slices.Repeat(network.Labels{0, 1}, 6)},
	}
	for name, cluster := range methods {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases {
				mustFind(t, cluster, &network.Points{Rows: len(c.coords) / 2, Dim: 2, Coords: c.coords}, c.k, c.want)
			}
		})
	}
}

func TestTwoHundredClusters(t *testing.T) {
	sizes := make([]int, 200)
	for j := range sizes {
		sizes[j] = 10 + j/2
	}
	points, truth := blobs(3, 24, 0.04, sizes...)
	mustFind(t, methods["kmeans"], points, 200, truth)
	mustFind(t, methods["angle"], points, 200, truth)
	points, truth = blobs(3, 16, 0.03, slices.Repeat([]int{12}, 53)...)
	mustFind(t, methods["kmeans"], points, 0, truth)
}

func TestClusterThatTheSampleMisses(t *testing.T) {
	points, truth := blobs(4, 5, 0.002, 30000, 30000, 2)
	mustFind(t, methods["kmeans"], points, 3, truth)
}

func TestKMeansReachesTheOptimumOfSmallSets(t *testing.T) {
	const n, k = 8, 3
	for seed := range uint64(20) {
		points, _ := blobs(seed, 2, 1, n)
		c := newCloud(points)
		cost := func(labels network.Labels) float64 { return floats.Sum(c.costs(labels, c.centres(labels, k))) }
		least, labels := math.Inf(1), c.whole()
		for code := range int(math.Pow(k, n-1)) {
			for i := range labels {
				labels[i], code = int32(code%k), code/k
			}
			least = min(least, cost(labels))
		}
		found, _ := KMeans{K: k, Seed: seed}.Cluster(t.Context(), points)
		if cost(found) > 1.1*least {
			t.Errorf("seed %d: cost %v, but the least is %v", seed, cost(found), least)
		}
	}
}

func TestMixtureFollowsCovariances(t *testing.T) {
	points, truth := blobs(5, 2, 0, 300, 100)
	rng := rand.New(rand.NewPCG(5, 5))
	for i, j := range truth {
		spread := []float64{1, 0.05}[j]
		copy(points.Row(i), []float64{3*float64(j) + spread*rng.NormFloat64(), 1 + float64(j) + 0.1*rng.NormFloat64()})
	}
	mustFind(t, methods["gmm"], points, 2, truth)
	if labels, _ := methods["kmeans"](t.Context(), points, 2); slices.Equal(labels, truth) {
		t.Error("k-means solves this too, so it does not test the covariances")
	}
}

func TestRoughAngleIgnoresLengths(t *testing.T) {
	points, truth := blobs(6, 8, 0.03, 100, 80, 60, 5)
	for i := range points.Rows {
		floats.Scale(float64(1+i%50), points.Row(i))
	}
	mustFind(t, func(ctx context.Context, p *network.Points, k int) (network.Labels, error) {
		return Angle{K: k, Rough: true}.Cluster(ctx, p)
	}, points, 4, truth)
}

func TestSameLabelsAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	points, _ := blobs(7, 3, 0.4, 3000, 2000, 1000)
	for name, cluster := range methods {
		runtime.GOMAXPROCS(1)
		want, _ := cluster(t.Context(), points, 3)
		runtime.GOMAXPROCS(5)
		t.Run(name, func(t *testing.T) { mustFind(t, cluster, points, 3, want) })
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	points, _ := blobs(8, 3, 0.4, 100, 100)
	for name, cluster := range methods {
		for _, k := range []int{0, 5} {
			if _, err := cluster(ctx, points, k); err == nil {
				t.Errorf("%s, k = %d: no error", name, k)
			}
		}
	}
}

func BenchmarkKMeans(b *testing.B) {
	for name, shape := range map[string][2]int{"k=8": {8, 8}, "k=200": {200, 32}} {
		b.Run(name, func(b *testing.B) {
			points, truth := blobs(1, shape[1], 0.03, slices.Repeat([]int{1_000_000 / shape[0]}, shape[0])...)
			for b.Loop() {
				if labels, _ := (KMeans{K: shape[0]}).Cluster(b.Context(), points); !slices.Equal(labels, truth) {
					b.Error("missed the planted clusters")
				}
			}
		})
	}
}
