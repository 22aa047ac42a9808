package python

import (
	"flag"
	"os"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/coterie/coterie/framework/wire"
)

var update = flag.Bool("update", false, "rewrite the package's copy of the protocol")

// Python builds its messages from this descriptor, which any release of
// protobuf reads, where generated code would tie it to one.
func TestDescriptorMatchesProtocol(t *testing.T) {
	const path = "coterie/protocol.binpb"
	want := protodesc.ToFileDescriptorProto(new(wire.Request).ProtoReflect().Descriptor().ParentFile())
	if *update {
		encoded, err := proto.Marshal(want)
		if err == nil {
			err = os.WriteFile(path, encoded, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got := &descriptorpb.FileDescriptorProto{}
	if err := proto.Unmarshal(stored, got); err != nil || !proto.Equal(got, want) {
		t.Fatalf("%s is out of date (%v); run: go test ./framework/python -run Descriptor -update", path, err)
	}
}
