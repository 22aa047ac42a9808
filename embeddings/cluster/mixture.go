package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	startSteps, maxMixtureSteps = 15, 200
	// settledLikelihood ends EM once a step adds less to the log-likelihood of the average point.
	settledLikelihood = 1e-4
	// mixtureReach is the count of components up to which BIC is always tried.
	mixtureReach = 9
	// negligibleLog is the logarithm of a share that counts as none.
	negligibleLog = -25
	// maxMixtureWork bounds the multiplications of one step of EM, to a second or two.
	maxMixtureWork = 3e10
)

// Mixture fits Gaussians with full covariances by EM, and gives each point to
// its likeliest one. The points of a blockmodel's spectral embedding tend to
// such a mixture. It is fitted to a sample of a few thousand points, or of 20
// for each dimension of each cluster; a step costs sample * K * dimension^2.
type Mixture struct {
	// K is the number of components, or 0 to choose it by BIC.
	K int
	// Starts is the number of starts. 0 means 10.
	Starts int
	Seed   uint64
}

// Cluster labels the points.
func (m Mixture) Cluster(ctx context.Context, points *network.Points) (network.Labels, error) {
	c := newCloud(points)
	k := m.K
	if k == 0 {
		sample := c.sample(choiceSample, parallel.Stream(m.Seed, "choice sample", 0))
		k, _ = bestCount(ctx, 1, sample.size()/(c.dim()+1), mixtureReach, func(k int) float64 { return m.fit(ctx, sample, k).bic() })
	}
	labels := c.whole()
	if k = min(k, c.size()); k > 1 {
		sample := c.sample(max(sampleSize(k), 20*k*c.dim()), parallel.Stream(m.Seed, "mixture sample", 0))
		if float64(sample.size())*float64(k)*float64(c.dim()*c.dim()) > maxMixtureWork {
			return nil, network.Refuse("%d Gaussians in %d dimensions would take too long to fit; use fewer dimensions, or k-means", k, c.dim())
		}
		labels = m.fit(ctx, sample, k).labels(c)
	}
	return c.spread(labels), ctx.Err()
}

// fit runs a few steps from each start, and finishes the likeliest (Biernacki,
// Celeux and Govaert, 2003). The first start is k-means. The rest are bare
// seeds, since k-means would bring them all to the same place.
func (m Mixture) fit(ctx context.Context, c cloud, k int) *mixture {
	fits := make([]*mixture, cmp.Or(m.Starts, defaultStarts))
	if k == 1 {
		fits = fits[:1]
	}
	parallel.Each(len(fits), func(_, s int) {
		if s == 0 {
			fits[s] = expectMaximise(ctx, c, KMeans{Starts: 1, Seed: m.Seed}.split(ctx, c, k), startSteps)
		} else {
			fits[s] = expectMaximise(ctx, c, c.nearest(seedCentres(ctx, c, k, parallel.Stream(m.Seed, "mixture start", s))), startSteps)
		}
	})
	best := slices.MaxFunc(fits, func(a, b *mixture) int { return cmp.Compare(a.likelihood, b.likelihood) })
	return expectMaximise(ctx, c, best.labels(c), maxMixtureSteps)
}

// A mixture is Gaussians fitted to so many points, and its log-likelihood.
type mixture struct {
	components []gaussian
	points     int
	likelihood float64
}

// bic is Schwarz's criterion, with higher better.
func (m *mixture) bic() float64 {
	d := len(m.components[0].mean)
	parameters := len(m.components)*(1+d+d*(d+1)/2) - 1
	return 2*m.likelihood - float64(parameters)*math.Log(float64(m.points))
}

// labels gives each point its likeliest component.
func (m *mixture) labels(c cloud) network.Labels {
	labels := c.whole()
	c.logDensities(m.components, func(i int, logs []float64) { labels[i] = int32(floats.MaxIdx(logs)) })
	return labels
}

func expectMaximise(ctx context.Context, c cloud, start network.Labels, steps int) *mixture {
	start = start.BySize()
	n, k := c.size(), len(start.Sizes())
	m := &mixture{components: make([]gaussian, k), points: n, likelihood: math.Inf(-1)}
	// shares[j*n+i] is the probability that point i comes from component j.
	shares := make([]float64, k*n)
	for i, j := range start {
		shares[int(j)*n+i] = 1
	}
	prior := priorVariance(c, start, k)
	for step := 0; step == 0 || step < steps && ctx.Err() == nil; step++ {
		parallel.Each(k, func(_, j int) { m.components[j] = fitGaussian(c, shares[j*n:][:n], prior) })
		before := m.likelihood
		if m.likelihood = m.expect(c, shares); m.likelihood-before < settledLikelihood*float64(n) {
			break
		}
	}
	return m
}

// priorVariance is the mean variance of a coordinate within the clusters. It is
// positive even where all the points of each cluster coincide.
func priorVariance(c cloud, labels network.Labels, k int) float64 {
	within := floats.Sum(c.costs(labels, c.centres(labels, k)))
	total := c.costs(c.whole(), network.NewPoints(1, c.dim()))[0]
	return (within + 1e-14*total) / float64(c.size()*c.dim())
}

// expect sets the shares and gives the log-likelihood.
func (m *mixture) expect(c cloud, shares []float64) float64 {
	likelihoods := make([]float64, c.size())
	c.logDensities(m.components, func(i int, logs []float64) {
		top, total := floats.Max(logs), 0.0
		for j, l := range logs {
			if logs[j] = 0; l-top > negligibleLog {
				logs[j] = math.Exp(l - top)
				total += logs[j]
			}
		}
		for j, density := range logs {
			shares[j*c.size()+i] = density / total
		}
		likelihoods[i] = top + math.Log(total)
	})
	return floats.Sum(likelihoods)
}
