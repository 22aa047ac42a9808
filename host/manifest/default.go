package manifest

// DefaultName stands, in a pipeline, for the steps of DefaultPipeline.
const DefaultName = "default"

// DefaultPipeline is the chain that detect runs. Its first step takes k and sign, or chooses them.
func DefaultPipeline() []Step {
	return []Step{Use("blockmodel"), Use("refine")}
}
