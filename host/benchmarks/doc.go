// Package benchmarks measures Coterie beside its peers. It holds benchmarks only:
//
//	go test ./host/benchmarks -run '^$' -bench NAME -benchtime 3x -timeout 0
//
// A row is skipped when the variable that names its peer or its data is unset:
//
//	COTERIE_DATA         the folder of public networks
//	COTERIE_PYTHON       a Python with NumPy, SciPy, scikit-learn, pandas, igraph and CVXPY
//	COTERIE_GRASPOLOGIC  a Python with graspologic
//	COTERIE_MIXING       the Mixing method's binary
//	COTERIE_LORADS       the LoRADS binary
//
// Generated inputs are kept in COTERIE_INPUTS, or else made afresh in a
// temporary folder. COTERIE_BINARY names a coterie to measure in place of a fresh build.
package benchmarks
