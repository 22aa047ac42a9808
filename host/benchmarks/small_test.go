package benchmarks

import "testing"

// BenchmarkSmallDetect times whole processes on 50 nodes, where launching is the cost.
func BenchmarkSmallDetect(b *testing.B) {
	layers, _ := generated(b, "hypergraph-sbm", 1, "n=50", "d=4", "alpha=[18.8,9.4,4.7]")
	for _, method := range []string{"default", "burer-monteiro"} {
		b.Run(method, func(b *testing.B) {
			race(b, job(b, "detect", layers[0], "--method", method).wall(b), nil)
		})
		b.Run(method+"-with-report", func(b *testing.B) {
			race(b, coterie(b, "detect", layers[0], "--method", method, "--overwrite", "-o", b.TempDir()).wall(b), nil)
		})
	}
}
