package plugins

import (
	"testing"

	"github.com/coterie/coterie/framework/conformance"
)

func TestBuiltinsConform(t *testing.T) {
	for _, component := range Builtin() {
		t.Run(component.Name, func(t *testing.T) {
			params := map[string]any{}
			for _, param := range component.Params {
				if param.Name == "resamples" {
					params[param.Name] = 19
				}
			}
			if err := conformance.Check(t.Context(), component, params); err != nil {
				t.Error(err)
			}
		})
	}
}
