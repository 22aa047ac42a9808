package formats

// readXGI reads the JSON that XGI wrote before HIF, from the fields of its root.
func readXGI(parts map[string]jsonValue) (*piece, error) {
	r := newRoster("xgi")
	if nodes, ok := parts["node-data"]; ok {
		for id, attrs := range nodes.fields {
			node, err := r.declare([]byte(id))
			if err != nil {
				return nil, attrs.fault("node-data: %v", err)
			}
			r.describeJSON(node, attrs)
		}
	}
	attributes := map[string]jsonValue{}
	if edges, ok := parts["edge-data"]; ok {
		for id, attrs := range edges.fields {
			if attrs.to-attrs.from > len("{}") {
				attributes[id] = attrs
			}
		}
	}
	if edges := parts["edge-dict"]; edges.first() != '{' {
		return nil, edges.fault("edge-dict must be an object")
	}
	var edge edgeDraft
	for id, members := range parts["edge-dict"].fields {
		edge.reset(false)
		listed := members.first() == '['
		for member := range members.items {
			listed = listed && (member.first() == '"' || member.isNumber()) && r.join(&edge, member.text()) == nil
		}
		if !listed {
			return nil, members.fault("edge-dict: edge %s is not a list of nodes", quote(id))
		}
		if err := r.addJSONEdge(&edge, attributes[id], jsonValue{}); err != nil {
			return nil, err
		}
	}
	return r.finish(), nil
}
