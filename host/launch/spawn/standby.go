package spawn

import (
	"io"
	"os"
)

// standbyArgument tells a copy of this binary to wait for a message, which comes on briefingFile.
const (
	standbyArgument = "--stand-by"
	briefingFile    = 3
)

// A Standby is a copy of this binary that initialises beside it, and then waits to be briefed.
// One that never is ends with this process.
type Standby struct {
	// started is closed once child and briefing are set, or have failed to be.
	started  chan struct{}
	child    *Child
	briefing *os.File
}

// NewStandby starts one in the background.
func NewStandby() *Standby {
	s := &Standby{started: make(chan struct{})}
	go func() {
		defer close(s.started)
		self, err := os.Executable()
		if err != nil {
			return
		}
		listening, briefing, err := os.Pipe()
		if err != nil {
			return
		}
		defer listening.Close()
		s.briefing = briefing
		s.child, _ = start(self, []string{self, standbyArgument}, nil, []*os.File{listening})
	}()
	return s
}

// Brief sends the copy a message, and hands it over. It may be called once. It gives nil
// if there is no copy, as on Windows, where a program inherits only its standard files.
func (s *Standby) Brief(message string) *Child {
	<-s.started
	defer s.briefing.Close()
	if s.child != nil {
		_, _ = s.briefing.WriteString(message) // If the copy has died, its exit status says why.
	}
	return s.child
}

// Briefing waits for the message to this process, if it is a Standby. That is empty if none came.
func Briefing() (message string, standby bool) {
	if len(os.Args) != 2 || os.Args[1] != standbyArgument {
		return "", false
	}
	briefing := os.NewFile(briefingFile, "briefing")
	defer briefing.Close()
	text, _ := io.ReadAll(briefing)
	return string(text), true
}
