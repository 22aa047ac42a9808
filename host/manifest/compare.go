package manifest

import "github.com/coterie/coterie/framework"

// Compare says which networks to compare, and how.
type Compare struct {
	Networks []Data `key:"networks" help:"the networks, each written like data"`
	Embed    Step   `key:"embed" help:"the embedding of each network"`
	Test     Step   `key:"test" help:"the dissimilarity"`
	Groups   string `key:"groups" help:"a file that puts each network in a group"`
}

// datas lists the comparison's networks, whose paths the manifest rewrites. c may be nil.
func (c *Compare) datas() []*Data {
	if c == nil {
		return nil
	}
	datas := make([]*Data, len(c.Networks))
	for i := range c.Networks {
		datas[i] = &c.Networks[i]
	}
	return datas
}

// labelSpecs lists the comparison's label files. c may be nil.
func (c *Compare) labelSpecs() []*string {
	if c == nil {
		return nil
	}
	return []*string{&c.Groups}
}

// compare fills in and checks the comparison of m.
func (c *checker) compare(m *Manifest) {
	for _, data := range m.Compare.datas() {
		c.data(data, c.root.near("compare", "networks"))
	}
	c.step(&m.Compare.Embed, framework.Embedding)
	c.step(&m.Compare.Test, framework.Dissimilarity)
}
